/// JPEG files of 8-bit grey or BGR pixels, without OpenCV.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wrasse::common {

/// A view of rows, from the top.
struct Pixels {
    const std::uint8_t* data = nullptr;
    int width = 0;
    int height = 0;
    int channels = 0;      ///< 1 or 3
    std::size_t step = 0;  ///< Bytes from one row to the next
};

/// The resolution of colour, against that of brightness.
enum class Chroma { half, full };

/// `quality` is from 1 to 100.
std::string encode_jpeg(const Pixels& pixels, int quality, Chroma chroma = Chroma::half);

/// Returns a view of `storage`, which it fills.
Pixels decode_jpeg(std::string_view jpeg, std::vector<std::uint8_t>& storage);

}  // namespace wrasse::common
