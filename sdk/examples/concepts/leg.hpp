/// A message of one's own. Any plugin that includes this header can send it or read it.
#pragma once

#include <wrasse/message.hpp>

namespace example {

struct Leg {
    wrasse::Text direction{};  ///< "down" or "up"
    wrasse::Array<double> depths{};
};
WRASSE_MESSAGE(Leg, "example_msgs/Leg", "A run of depth readings", direction, depths);

}  // namespace example
