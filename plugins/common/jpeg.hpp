/// JPEG files of 8-bit grey or BGR pixels.
#pragma once

#include <opencv2/core/mat.hpp>

#include <string>
#include <string_view>

namespace wrasse::common {

/// The resolution of colour, against that of brightness.
enum class Chroma { half, full };

/// `quality` is from 1 to 100.
std::string encode_jpeg(const cv::Mat& image, int quality, Chroma chroma = Chroma::half);
cv::Mat decode_jpeg(std::string_view jpeg);

}  // namespace wrasse::common
