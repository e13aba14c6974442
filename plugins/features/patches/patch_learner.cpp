#include "patch_learner.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wrasse::features {

PatchLearner::PatchLearner(PatchDescriber describer, std::uint64_t seed)
    : describe_{std::move(describer)}, random_{seed + 1} {}

void PatchLearner::add(const cv::Mat& image) {
    constexpr int most_patches = 30'000;
    const cv::Mat1f features = describe_(image);
    for (int row = 0; row < features.rows; ++row) {
        const double place = random_.uniform(0.0, static_cast<double>(++seen_));
        if (sample_.rows < most_patches) {
            sample_.push_back(features.row(row));
        } else if (place < most_patches) {
            features.row(row).copyTo(sample_.row(static_cast<int>(place)));
        }
    }
}

PatchVocabulary PatchLearner::learn(int words) const {
    if (sample_.rows < words) {
        throw std::runtime_error{
            fmt::format("{} patches are too few for {} words: give more footage, or fewer --words", seen_, words)};
    }
    PatchVocabulary vocabulary{describe_.fingerprint(), resnet::Standardisation::of(sample_), {}};
    cv::Mat1f points = sample_.clone();
    vocabulary.project(points);
    // With few centres the start matters, and trying again is cheap.
    const int attempts = std::clamp(64 / words, 1, 8);
    cv::Mat labels;
    cv::theRNG() = random_;
    cv::kmeans(points, words, labels, {cv::TermCriteria::COUNT, 25, 0}, attempts, cv::KMEANS_PP_CENTERS,
               vocabulary.centres);
    return vocabulary;
}

}  // namespace wrasse::features
