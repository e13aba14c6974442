#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <opencv2/core/types.hpp>
#include <vector>

#include "vocabulary.hpp"

namespace wrasse::features {

/// Corners, in the pixels of the image that they were found in, and a descriptor for each.
struct OrbFeatures {
    std::vector<cv::KeyPoint> corners;
    std::vector<Descriptor> descriptors;
};

/// Finds the features that `cv::ORB::create(max_features)` finds, in the same order, in less time.
///
/// The one difference: where corners tie for the last place, OpenCV keeps them all, and this keeps to `max_features`.
class OrbExtractor {
public:
    /// Throws std::invalid_argument if `max_features` is negative.
    explicit OrbExtractor(int max_features);

    /// Throws std::invalid_argument unless `grey` is 8-bit with one channel. It may have any size.
    OrbFeatures operator()(const cv::Mat& grey);

private:
    /// One step of the image pyramid.
    struct Level {
        float scale = 1;
        int max_features = 0;
        cv::Mat pixels;  ///< Kept between images only to save allocating it.
    };

    std::array<Level, 8> levels_;
};

}  // namespace wrasse::features
