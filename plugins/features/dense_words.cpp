#include "dense_words.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace wrasse::features {
namespace {

/// On a log scale, light multiplies out of every difference. The offset keeps the noise of dark pixels small.
const cv::Mat_<float>& log_of_level() {
    static const cv::Mat_<float> table = [] {
        cv::Mat_<float> logs(1, 256);
        for (int level = 0; level < logs.cols; ++level) logs(level) = std::log(level + 16.0F);
        return logs;
    }();
    return table;
}

/// The part of an image that whole patches cover.
cv::Mat whole_patches(const cv::Mat& image, int patch) {
    return image({0, 0, image.cols / patch * patch, image.rows / patch * patch});
}

/// Rounds up with a probability equal to the fraction. `dither` is evenly spread over [0, 1).
int dithered_level(float value, float dither, int levels) {
    return std::clamp(static_cast<int>(value + dither), 0, levels - 1);
}

}  // namespace

WordGrid TextureWords::operator()(const cv::Mat& grey) {
    // Mean contrast in a band: from open water, through mud and sand, to coral and the edges of objects.
    static constexpr std::array<float, levels - 1> thresholds{0.008F, 0.016F, 0.032F, 0.064F};

    WordGrid words(grey.rows / patch, grey.cols / patch, std::uint16_t{0});
    cv::Mat_<float> pooled;
    cv::LUT(whole_patches(grey, patch), log_of_level(), bands_[0].image);
    for (int b = 0; b < bands; ++b) {
        auto& [image, blurred, energy] = bands_[b];
        if (b > 0) cv::resize(bands_[b - 1].blurred, image, {}, 0.5, 0.5, cv::INTER_AREA);
        cv::GaussianBlur(image, blurred, {5, 5}, 1);
        cv::absdiff(image, blurred, energy);
        cv::resize(energy, pooled, words.size(), 0, 0, cv::INTER_AREA);
        cv::GaussianBlur(pooled, pooled, {5, 5}, 1);
        std::transform(pooled[0], pooled[0] + pooled.total(), words[0], words[0], [&](float contrast, int word) {
            return word * levels + std::ranges::count_if(thresholds, [&](float at) { return contrast >= at; });
        });
    }
    return words;
}

WordGrid ColourWords::operator()(const cv::Mat& bgr) const {
    // Steps of the log ratios. Water takes red first, so most of its range lies below neutral.
    const float red_step = 0.2, blue_step = 0.12;
    const int neutral_red = red_levels * 2 / 3, neutral_blue = blue_levels / 2;
    constexpr int codec_error = 3;  // How far apart decoding can leave the channels of a grey pixel.

    WordGrid words(bgr.rows / patch, bgr.cols / patch);
    cv::Mat_<cv::Vec3b> means;
    cv::resize(whole_patches(bgr, patch), means, words.size(), 0, 0, cv::INTER_AREA);
    const auto& log = log_of_level();
    // Without dither, even ground that drifts across a step would change all of its words at once.
    cv::RNG dither;
    std::ranges::transform(means, words.begin(), [&](const cv::Vec3b& mean) -> std::uint16_t {
        const auto [blue, green, red] = mean.val;
        const int r = dithered_level(neutral_red + (log(red) - log(green)) / red_step, dither, red_levels);
        const int b = dithered_level(neutral_blue + (log(blue) - log(green)) / blue_step, dither, blue_levels);
        const auto [least, most] = std::minmax({blue, green, red});
        return most - least <= codec_error ? none : r * blue_levels + b;
    });
    return words;
}

}  // namespace wrasse::features
