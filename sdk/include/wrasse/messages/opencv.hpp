/// Views of an Image for plugins that link OpenCV. Nothing here copies pixels.
#pragma once

#include <wrasse/messages/image.hpp>

#include <opencv2/core/mat.hpp>

namespace wrasse {

/// Valid while the image lives. Other nodes share these pixels: never write through the view.
inline cv::Mat as_mat(const Image& image) {
    const int type = CV_8UC(channels(image));
    return {static_cast<int>(image.height), static_cast<int>(image.width), type,
            const_cast<std::uint8_t*>(image.data.data()), image.step};
}

/// An image over `pixels`, which hold `size.area() * channel_count` bytes with no gaps between rows.
inline Image as_image(Array<std::uint8_t> pixels, cv::Size size, int channel_count) {
    return {.height = static_cast<std::uint32_t>(size.height),
            .width = static_cast<std::uint32_t>(size.width),
            .encoding = channel_count == 1 ? "mono8" : "bgr8",
            .step = static_cast<std::uint32_t>(size.width * channel_count),
            .data = std::move(pixels)};
}

}  // namespace wrasse
