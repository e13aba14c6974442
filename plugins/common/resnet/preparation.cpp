#include "common/resnet/preparation.hpp"

#include <opencv2/imgproc.hpp>

#include <stdexcept>

namespace wrasse::resnet {
namespace {

void require_picture(const cv::Mat& image) {
    if (image.empty()) throw std::runtime_error{"an image has no pixels"};
    if (image.type() != CV_8UC1 && image.type() != CV_8UC3)
        throw std::runtime_error{"an image is not 8-bit grey or BGR"};
}

}  // namespace

void resize(const cv::Mat& image, cv::Size size, cv::Mat& resized) {
    require_picture(image);
    cv::resize(image, resized, size, 0, 0, cv::INTER_AREA);
}

void normalise(const cv::Mat& resized, const Normalisation& normalisation, std::span<float> input) {
    require_picture(resized);
    if (input.size() != 3 * resized.total()) throw std::logic_error{"the image is not of the network's size"};

    std::array<std::array<float, 256>, 3> table{};
    for (int colour = 0; colour < 3; ++colour) {
        for (int value = 0; value < 256; ++value) {
            table[colour][value] =
                (static_cast<float>(value) / 255 - normalisation.mean[colour]) / normalisation.deviation[colour];
        }
    }
    const int channels = resized.channels();
    float* next = input.data();
    for (int row = 0; row < resized.rows; ++row) {
        const std::uint8_t* pixel = resized.ptr(row);
        for (int column = 0; column < resized.cols; ++column, pixel += channels) {
            *next++ = table[0][pixel[channels - 1]];
            *next++ = table[1][pixel[channels / 2]];
            *next++ = table[2][pixel[0]];
        }
    }
}

}  // namespace wrasse::resnet
