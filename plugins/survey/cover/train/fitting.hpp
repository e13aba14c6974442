#pragma once

#include "cover/classifier.hpp"

#include <span>

namespace wrasse::survey {

/// Some patches of one image.
struct Patches {
    cv::Mat1f features;
    std::vector<float> coral;  ///< For each row, the share of its labelled pixels that are coral

    /// At most `most` of the patches that have a labelled pixel. `truth` is as Legend::read() gives it.
    static Patches sample(const cv::Mat1f& features, cv::Size grid, const cv::Mat1b& truth, int most, cv::RNG& random);
};

/// Minimises cross-entropy, then moves the threshold until as much is called coral as is coral, so that cover has no
/// bias. Throws WrongCall if no patch is labelled.
Head fit_head(std::span<const Patches> images, std::uint64_t seed);

}  // namespace wrasse::survey
