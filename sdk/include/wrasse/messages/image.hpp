#pragma once

#include <wrasse/messages/header.hpp>

#include <stdexcept>
#include <string>

namespace wrasse {

struct Image {
    Header header{};
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    Text encoding{};  ///< "mono8" or "bgr8"
    std::uint8_t is_bigendian = 0;
    std::uint32_t step = 0;  ///< Bytes from one row to the next
    Array<std::uint8_t> data{};

    /// The pixels of row `y`, without padding. Throws as channels() does.
    std::span<const std::uint8_t> row(std::uint32_t y) const;
};
WRASSE_MESSAGE(Image, "sensor_msgs/Image", "Pixels, row by row from the top: mono8 or bgr8", header, height, width,
               encoding, is_bigendian, step, data);

/// 1 or 3. Throws if the encoding is another, or the data is shorter than the image's size says.
inline int channels(const Image& image) {
    if (image.encoding != "mono8" && image.encoding != "bgr8") {
        throw std::runtime_error{"an image is encoded as '" + std::string{image.encoding.view()} +
                                 "'; convert it to mono8 or bgr8"};
    }
    const int count = image.encoding == "mono8" ? 1 : 3;
    if (image.step < std::uint64_t{image.width} * count ||
        image.data.size() < std::uint64_t{image.step} * image.height) {
        throw std::runtime_error{"an image has less data than its width, height and step need"};
    }
    return count;
}

inline std::span<const std::uint8_t> Image::row(std::uint32_t y) const {
    const std::size_t bytes = std::size_t{width} * channels(*this);
    if (y >= height) throw std::out_of_range{"an image has no row " + std::to_string(y)};
    return {data.data() + std::size_t{y} * step, bytes};
}

/// Sent beside each image, with the same time.
struct Frame {
    std::uint64_t index = 0;  ///< Counts the frames sent, from 0
    Text source{};            ///< The name of the file or stream
};
WRASSE_MESSAGE(Frame, "wrasse_msgs/Frame", "Where an image came from", index, source);

}  // namespace wrasse
