#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace wrasse::features {

/// One word for each square patch of an image, from the top left. A strip narrower than a patch is left over.
using WordGrid = cv::Mat_<std::uint16_t>;

/// Words for how rough the image is at four scales. They ignore exposure and a lamp's vignette.
class TextureWords {
public:
    static constexpr int patch = 8;  ///< Pixels.
    static constexpr int bands = 4;
    static constexpr int levels = 5;
    static constexpr int vocabulary_size = levels * levels * levels * levels;

    /// `grey` is 8-bit with one channel, and at least one patch wide and high.
    WordGrid operator()(const cv::Mat& grey);

private:
    struct Band {
        cv::Mat image, blurred, energy;
    };
    Band bands_[bands];  // Kept between frames, so that large images are allocated once.
};

/// Words for the ratios of red and blue to green. They ignore brightness.
struct ColourWords {
    static constexpr int patch = 16;  ///< Pixels.
    static constexpr int red_levels = 16;
    static constexpr int blue_levels = 12;
    static constexpr int vocabulary_size = red_levels * blue_levels;
    /// Marks a patch without colour, so that grey footage has the same words however it is encoded.
    static constexpr std::uint16_t none = 0xffff;

    /// `bgr` is 8-bit with three channels, and at least one patch wide and high.
    WordGrid operator()(const cv::Mat& bgr) const;
};

}  // namespace wrasse::features
