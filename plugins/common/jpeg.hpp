/// JPEG files of OpenCV's 8-bit grey or BGR images.
#pragma once

#include "common/jpeg_codec.hpp"

#include <opencv2/core/mat.hpp>

namespace wrasse::common {

inline std::string encode_jpeg(const cv::Mat& image, int quality, Chroma chroma = Chroma::half) {
    return encode_jpeg(Pixels{image.data, image.cols, image.rows, image.channels(), image.step}, quality, chroma);
}

inline cv::Mat decode_jpeg(std::string_view jpeg) {
    std::vector<std::uint8_t> storage;
    const Pixels pixels = decode_jpeg(jpeg, storage);
    return cv::Mat(pixels.height, pixels.width, CV_8UC(pixels.channels), storage.data()).clone();
}

}  // namespace wrasse::common
