#pragma once

#include <opencv2/core/mat.hpp>

#include <vector>

namespace wrasse::survey {

struct Rectified {
    cv::Mat1b grey;
    cv::Mat1b mask;  ///< Where the camera sees
};

struct Disparity {
    cv::Point2f pixel;  ///< In the left image
    float disparity;    ///< Pixels by which it lies further left in the right image
};

/// Matches ORB features along rows, and follows the surface outward from each match.
///
/// Both cameras see a drifting particle, so it matches as well as coral does. But it leads nowhere, and only surfaces
/// that are larger than a speck are kept. Above the row `horizon` there may be waves, and more is asked of a match.
std::vector<Disparity> match_rows(const Rectified& left, const Rectified& right, float horizon = 0);

}  // namespace wrasse::survey
