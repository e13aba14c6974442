#pragma once

#include <wrasse/messages/header.hpp>

namespace wrasse {

struct CompressedImage {
    Header header{};
    Text format{};  ///< Such as "jpeg" or "png"
    Array<std::uint8_t> data{};
};
WRASSE_MESSAGE(CompressedImage, "sensor_msgs/CompressedImage", "An image file's bytes", header, format, data);

}  // namespace wrasse
