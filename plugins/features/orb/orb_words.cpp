#include "orb_words.hpp"

namespace wrasse::features {

OrbWords::OrbWords(const Vocabulary& vocabulary, int max_features) : extract_(max_features), index_(vocabulary) {}

std::vector<OrbWord> OrbWords::operator()(const cv::Mat& grey) {
    const auto [corners, descriptors] = extract_(grey);
    const std::vector<std::uint16_t> ids = index_.nearest(descriptors);
    std::vector<OrbWord> words(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) words[i] = {ids[i], corners[i].pt.x, corners[i].pt.y, corners[i].size};
    return words;
}

}  // namespace wrasse::features
