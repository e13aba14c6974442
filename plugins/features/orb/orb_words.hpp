#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "orb_extractor.hpp"
#include "vocabulary.hpp"
#include "word_index.hpp"

namespace wrasse::features {

/// A corner and the word that it looks most like. Its place, and the width of the patch described, are in pixels.
struct OrbWord {
    std::uint16_t id;
    float x, y, size;

    bool operator==(const OrbWord&) const = default;
};

/// Finds an image's strongest ORB features and names each by its nearest word.
class OrbWords {
public:
    OrbWords(const Vocabulary& vocabulary, int max_features);

    /// `grey` is 8-bit with one channel, of any size. An image without corners has no words.
    std::vector<OrbWord> operator()(const cv::Mat& grey);

private:
    OrbExtractor extract_;
    WordIndex index_;
};

}  // namespace wrasse::features
