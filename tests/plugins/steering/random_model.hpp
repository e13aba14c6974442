#pragma once

#include "model/model.hpp"

#include <opencv2/core.hpp>

#include <cmath>

namespace wrasse::steering {

/// Untrained, but with activations of about unit size in every layer, and no tensor that could be left out unnoticed.
inline Model random_model(const Architecture& architecture, std::uint64_t seed = 1) {
    Model model{.architecture = architecture};
    cv::RNG random{seed};
    for (const auto& [name, shape] : tensor_shapes(architecture)) {
        std::int64_t count = 1;
        for (const std::int64_t side : shape) count *= side;
        std::vector<float> values(count);
        if (shape.size() > 1) {
            random.fill(values, cv::RNG::NORMAL, 0, std::sqrt(1.3 * shape[0] / static_cast<double>(count)));
        } else if (name.ends_with("dropout_logit")) {
            random.fill(values, cv::RNG::UNIFORM, -3, -2);
        } else if (name.ends_with("weight") || name.ends_with("var")) {
            random.fill(values, cv::RNG::UNIFORM, 0.7, 1.3);
        } else {
            random.fill(values, cv::RNG::NORMAL, 0, 0.1);
        }
        model.tensors[name] = {shape, std::move(values)};
    }
    return model;
}

inline cv::Mat random_image(cv::Size size, int channels = 3, std::uint64_t seed = 1) {
    cv::Mat image(size, CV_8UC(channels));
    cv::RNG{seed}.fill(image, cv::RNG::UNIFORM, 0, 256);
    return image;
}

/// The network's input for `image`.
inline std::vector<float> prepared(const Model& model, const cv::Mat& image) {
    cv::Mat resized;
    resize(image, {model.architecture.input_width, model.architecture.input_height}, resized);
    std::vector<float> input(3 * resized.total());
    normalise(resized, model.normalisation, input);
    return input;
}

}  // namespace wrasse::steering
