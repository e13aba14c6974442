/// From a camera's image to the network's input, alike in training and in use.
#pragma once

#include <opencv2/core/mat.hpp>

#include <array>
#include <span>

namespace wrasse::resnet {

/// The network sees (value / 255 - mean) / deviation for red, green and blue. The defaults are ImageNet's.
struct Normalisation {
    std::array<float, 3> mean{0.485F, 0.456F, 0.406F};
    std::array<float, 3> deviation{0.229F, 0.224F, 0.225F};

    bool operator==(const Normalisation&) const = default;
};

/// Stretches the whole of an 8-bit grey or BGR image to `size` by averaging areas. Nothing is cropped.
/// Reuses the memory of `resized`, which keeps the image's channels.
void resize(const cv::Mat& image, cv::Size size, cv::Mat& resized);

/// Writes an 8-bit grey or BGR image to `input` as rows x columns x {red, green, blue}.
void normalise(const cv::Mat& resized, const Normalisation& normalisation, std::span<float> input);

}  // namespace wrasse::resnet
