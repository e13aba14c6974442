#include "orb_words.hpp"

#include <opencv2/features2d.hpp>

namespace wrasse::features {

OrbWords::OrbWords(Vocabulary vocabulary, int max_features)
    : vocabulary_(std::move(vocabulary)), max_features_(max_features) {}

std::vector<OrbWord> OrbWords::operator()(const cv::Mat& grey) {
    if (std::min(grey.rows, grey.cols) < 63) return {};
    std::vector<cv::KeyPoint> corners;
    cv::Mat descriptors;
    cv::ORB::create(max_features_)->detectAndCompute(grey, cv::noArray(), corners, descriptors);
    if (corners.empty()) return {};
    const cv::Mat words(static_cast<int>(vocabulary_.size()), sizeof(Descriptor), CV_8U,
                        const_cast<Descriptor*>(vocabulary_.words().data()));
    std::vector<cv::DMatch> matches;
    cv::BFMatcher(cv::NORM_HAMMING).match(descriptors, words, matches);
    std::vector<OrbWord> found;
    for (const cv::DMatch& match : matches) {
        const cv::KeyPoint& corner = corners[match.queryIdx];
        found.push_back({static_cast<std::uint16_t>(match.trainIdx), corner.pt.x, corner.pt.y, corner.size});
    }
    return found;
}

}  // namespace wrasse::features
