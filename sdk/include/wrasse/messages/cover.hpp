#pragma once

#include <wrasse/messages/image.hpp>

namespace wrasse {

struct Cover {
    double coral = 0;  ///< The share of the image that is coral, 0 to 1
    Image map{};  ///< mono8, stretched over the whole image: the probability of coral times 255. From 128 it is coral
};
WRASSE_MESSAGE(Cover, "wrasse_msgs/Cover", "How much of an image is coral, and where", coral, map);

}  // namespace wrasse
