#pragma once

#include <opencv2/core/mat.hpp>
#include <opencv2/core/types.hpp>
#include <vector>

namespace wrasse::features {

/// ORB describes no corner that is nearer than this to an edge of the image.
inline constexpr int corner_margin = 31;

/// The corners that `cv::FAST(grey, corners, 20)` finds inside the margin, in its order and with its responses.
///
/// OpenCV scores each corner on its own, which is slow on coral, where one pixel in five is a corner. This scores all
/// pixels, a vector at a time and without a branch.
std::vector<cv::KeyPoint> fast_corners(const cv::Mat& grey);

}  // namespace wrasse::features
