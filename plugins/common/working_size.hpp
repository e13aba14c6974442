/// The size at which images are analysed, so that a scene gives much the same results from any camera.
#pragma once

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace wrasse::common {

/// The sides of a working size are multiples of this many pixels.
inline constexpr int working_patch = 16;

/// The image's own shape, with about the area of 640 x 480.
inline cv::Size working_size(cv::Size image) {
    const double scale = std::sqrt(640.0 * 480 / image.width / image.height);
    // The limits only reshape a sliver, which could otherwise be thinner than a patch.
    const auto side = [&](int length) {
        return working_patch * std::clamp(cvRound(length * scale / working_patch), 1, 256);
    };
    return {side(image.width), side(image.height)};
}

/// The columns and rows of an image's patches: about 1,200 in all.
inline cv::Size patch_grid(cv::Size image) { return working_size(image) / working_patch; }

/// May share the pixels of `image`.
inline cv::Mat resized(cv::Mat image, cv::Size size) {
    // Halving and then interpolating is several times faster than averaging areas at an odd ratio.
    while (image.cols >= 2 * size.width && image.rows >= 2 * size.height) {
        const cv::Size half = image.size() / 2;
        cv::Mat halved;
        cv::resize(image({{0, 0}, half * 2}), halved, half, 0, 0, cv::INTER_AREA);
        image = halved;
    }
    if (image.size() == size) return image;
    cv::Mat result;
    cv::resize(image, result, size, 0, 0, cv::INTER_LINEAR);
    return result;
}

}  // namespace wrasse::common
