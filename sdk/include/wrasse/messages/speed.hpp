#pragma once

#include <wrasse/message.hpp>

namespace wrasse {

struct Speed {
    double v = 0;
};
WRASSE_MESSAGE(Speed, "wrasse_msgs/Speed", "Forward speed as a fraction of cruising speed, 0 to 1", v);

}  // namespace wrasse
