#pragma once

#include <opencv2/core/mat.hpp>

namespace wrasse::survey {

inline constexpr int colour_and_texture_count = 52;

/// Features that need no training, for each patch of an 8-bit grey or BGR image as in resnet::PatchFeatures: colour,
/// contrast at five scales, and the same for the patch's surroundings. Each patch is seen `patch_px` pixels wide.
cv::Mat1f colour_and_texture(const cv::Mat& image, int patch_px);

}  // namespace wrasse::survey
