#pragma once

#include <opencv2/core/mat.hpp>

#include <array>
#include <cstdint>

namespace wrasse::features {

/// The side of the square that a dense word stands for, in pixels. An image's sides are multiples of it.
inline constexpr int patch_side = 8;

/// One word for each patch of an image.
using WordGrid = cv::Mat_<std::uint16_t>;

/// Words for how rough the image is at four scales. They ignore exposure and a lamp's vignette.
class TextureWords {
public:
    static constexpr int levels = 6;
    static constexpr int vocabulary_size = levels * levels * levels * levels;

    /// `grey` is 8-bit with one channel.
    WordGrid operator()(const cv::Mat& grey);

private:
    struct Band {
        cv::Mat image, blurred, energy;
    };
    std::array<Band, 4> bands_;  // Kept between frames, so that the images are allocated once.
};

/// Words for the ratios of red and blue to green, and for lightness beside the rest of the view. They ignore exposure.
struct ColourWords {
    static constexpr int red_levels = 16;
    static constexpr int blue_levels = 10;
    static constexpr int light_levels = 12;
    static constexpr int vocabulary_size = red_levels * blue_levels * light_levels;

    /// `bgr` is 8-bit with three channels. If it is all grey it has no words, as it would have none with one channel.
    WordGrid operator()(const cv::Mat& bgr) const;
};

}  // namespace wrasse::features
