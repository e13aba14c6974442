/// ORB words from OpenCV alone: what the tests expect, and what the benchmarks race against.
#pragma once

#include <opencv2/features2d.hpp>

#include "orb_words.hpp"

namespace wrasse::testing {

inline std::vector<std::uint16_t> stock_nearest(std::span<const features::Descriptor> descriptors,
                                                const features::Vocabulary& vocabulary) {
    const auto as_rows = [](std::span<const features::Descriptor> rows) {
        return cv::Mat(static_cast<int>(rows.size()), sizeof rows[0], CV_8U,
                       const_cast<features::Descriptor*>(rows.data()));
    };
    std::vector<cv::DMatch> matches;
    cv::BFMatcher(cv::NORM_HAMMING).match(as_rows(descriptors), as_rows(vocabulary.words()), matches);
    std::vector<std::uint16_t> ids(matches.size());
    for (const cv::DMatch& match : matches) ids[match.queryIdx] = match.trainIdx;
    return ids;
}

inline features::OrbFeatures stock_features(const cv::Mat& grey, int max_features) {
    features::OrbFeatures found;
    cv::Mat rows;
    cv::ORB::create(max_features)->detectAndCompute(grey, cv::noArray(), found.corners, rows);
    const auto* first = reinterpret_cast<const features::Descriptor*>(rows.data);
    found.descriptors.assign(first, first + rows.rows);
    return found;
}

inline std::vector<features::OrbWord> stock_words(const cv::Mat& grey, const features::Vocabulary& vocabulary,
                                                  int max_features) {
    const auto [corners, descriptors] = stock_features(grey, max_features);
    std::vector<features::OrbWord> words;
    for (const std::uint16_t id : stock_nearest(descriptors, vocabulary)) {
        const cv::KeyPoint& corner = corners[words.size()];
        words.push_back({id, corner.pt.x, corner.pt.y, corner.size});
    }
    return words;
}

}  // namespace wrasse::testing
