#include "dense_words.hpp"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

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

/// Evenly spaced levels of a logarithm.
struct Scale {
    int levels;
    float step;
    float zero;  ///< The level at which the logarithm is 0.

    /// Rounds up with a probability equal to the fraction. Without this dither, even ground that drifts across a step
    /// would change all of its words at once. Every image starts `dither` afresh, so equal images have equal words.
    int level(float value, cv::RNG& dither) const {
        return std::clamp(static_cast<int>(zero + value / step + static_cast<float>(dither)), 0, levels - 1);
    }
};

/// The middle 2 x 2 pixels of each patch. A whole patch's mean would blend a rope into the sand beside it.
std::vector<cv::Vec3b> middles(const cv::Mat_<cv::Vec3b>& bgr) {
    cv::Mat_<cv::Vec3b> samples;
    cv::resize(bgr, samples, bgr.size() / patch_side, 0, 0, cv::INTER_LINEAR);
    return {samples.begin(), samples.end()};
}

bool is_grey(const cv::Vec3b& pixel) {
    constexpr int codec_error = 4;  // How far apart decoding can leave the channels of a grey pixel.
    const auto [least, most] = std::minmax({pixel[0], pixel[1], pixel[2]});
    return most - least <= codec_error;
}

/// The green that a fifth of the samples exceed. It is usually sand, and moves less than the mean when reef comes in.
int bright_green(std::vector<cv::Vec3b> samples) {
    const auto bright = samples.begin() + samples.size() * 4 / 5;
    std::ranges::nth_element(samples, bright, {}, [](const cv::Vec3b& pixel) { return pixel[1]; });
    return (*bright)[1];
}

}  // namespace

WordGrid TextureWords::operator()(const cv::Mat& grey) {
    // Mean contrast in a band: from 0.006 in open water and on mud, through sand, to 0.066 on coral and edges.
    constexpr Scale contrast{.levels = levels, .step = 0.47F, .zero = 10.77F};
    constexpr float flat = 1e-6F;  // Keeps the logarithm finite.

    WordGrid words(grey.size() / patch_side, 0);
    cv::Mat_<float> pooled;
    cv::RNG dither;
    cv::LUT(grey, log_of_level(), bands_[0].image);
    for (std::size_t b = 0; b < bands_.size(); ++b) {
        auto& [image, blurred, energy] = bands_[b];
        if (b > 0) cv::resize(bands_[b - 1].blurred, image, {}, 0.5, 0.5, cv::INTER_AREA);
        cv::GaussianBlur(image, blurred, {5, 5}, 1);
        cv::absdiff(image, blurred, energy);
        cv::resize(energy, pooled, words.size(), 0, 0, cv::INTER_AREA);
        cv::GaussianBlur(pooled, pooled, {5, 5}, 0.7);
        for (int i = 0; i < words.size().area(); ++i) {
            words(i) = words(i) * levels + contrast.level(std::log(pooled(i) + flat), dither);
        }
    }
    return words;
}

WordGrid ColourWords::operator()(const cv::Mat& bgr) const {
    // Water takes red first, so most of its range lies below neutral.
    constexpr Scale redness{.levels = red_levels, .step = 0.17F, .zero = 10};
    constexpr Scale blueness{.levels = blue_levels, .step = 0.12F, .zero = 5};
    constexpr Scale lightness{.levels = light_levels, .step = 0.17F, .zero = 8.5F};

    const std::vector<cv::Vec3b> samples = middles(bgr);
    if (std::ranges::all_of(samples, is_grey)) return {};

    const auto& log = log_of_level();
    const float bright = log(bright_green(samples));
    WordGrid words(bgr.size() / patch_side);
    cv::RNG dither;
    std::ranges::transform(samples, words[0], [&](const cv::Vec3b& sample) {
        const float green = log(sample[1]);
        const int red = redness.level(log(sample[2]) - green, dither);
        const int blue = blueness.level(log(sample[0]) - green, dither);
        return (red * blue_levels + blue) * light_levels + lightness.level(green - bright, dither);
    });
    return words;
}

}  // namespace wrasse::features
