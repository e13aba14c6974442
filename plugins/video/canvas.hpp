#pragma once

#include <wrasse/messages/opencv.hpp>

namespace wrasse::video {

/// An image in the host's memory while it is drawn.
struct Canvas {
    Canvas(Buffer<std::uint8_t> buffer, cv::Size size, int type)
        : pixels{std::move(buffer)}, view{size, type, pixels.data()} {}
    Image finish() { return as_image(std::move(pixels), view.size(), view.channels()); }

    Buffer<std::uint8_t> pixels;
    cv::Mat view;
};

}  // namespace wrasse::video
