#pragma once

#include "patch_vocabulary.hpp"

#include <opencv2/core.hpp>

namespace wrasse::features {

/// Learns a vocabulary from a uniform sample of patches, so that its memory does not grow with the footage.
class PatchLearner {
public:
    PatchLearner(PatchDescriber describer, std::uint64_t seed);

    /// `image` is 8-bit grey or BGR, of any size.
    void add(const cv::Mat& image);
    std::uint64_t seen() const { return seen_; }

    /// Throws if it has seen fewer patches than `words`.
    PatchVocabulary learn(int words) const;

private:
    PatchDescriber describe_;
    cv::RNG random_;
    cv::Mat1f sample_;
    std::uint64_t seen_ = 0;
};

}  // namespace wrasse::features
