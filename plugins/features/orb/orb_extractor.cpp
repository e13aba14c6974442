#include "orb_extractor.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "fast_corners.hpp"

namespace wrasse::features {
namespace {

constexpr float level_ratio = 1.2f;
constexpr int patch_radius = 15;
constexpr int patch_width = 2 * patch_radius + 1;

/// Harris's measure over 7 x 7 Sobel gradients. It is rounded as in OpenCV, so that corners rank the same.
float harris_response(const cv::Mat& grey, cv::Point corner) {
    int xx = 0, yy = 0, xy = 0;
    for (int y = corner.y - 3; y <= corner.y + 3; ++y) {
        const std::uint8_t* above = grey.ptr(y - 1, corner.x - 3);
        const std::uint8_t* here = grey.ptr(y, corner.x - 3);
        const std::uint8_t* below = grey.ptr(y + 1, corner.x - 3);
        for (int x = 0; x < 8; ++x) {  // eight fill a vector; the last is left out of the sums
            const std::int16_t inside = x < 7 ? -1 : 0;
            const int falling = below[x + 1] - above[x - 1];
            const int rising = above[x + 1] - below[x - 1];
            const auto dx = static_cast<std::int16_t>((falling + rising + 2 * (here[x + 1] - here[x - 1])) & inside);
            const auto dy = static_cast<std::int16_t>((falling - rising + 2 * (below[x] - above[x])) & inside);
            xx += dx * dx;
            yy += dy * dy;
            xy += dx * dy;
        }
    }
    constexpr float unit = 1.f / (4 * 7 * 255);
    const float trace = static_cast<float>(xx) + yy;
    const float determinant = static_cast<float>(xx) * yy - static_cast<float>(xy) * xy;
    return (determinant - 0.04f * trace * trace) * (unit * unit * unit * unit);
}

/// Each pixel's offset from the centre of a round patch, and zero outside it. A row is padded to fill whole vectors.
struct Disc {
    std::array<std::array<std::int16_t, patch_width + 1>, patch_width> x{}, y{};
};

constexpr Disc disc = [] {
    Disc offsets;
    for (int y = -patch_radius; y <= patch_radius; ++y) {
        for (int x = -patch_radius; x <= patch_radius; ++x) {
            // The rim is the circle rounded to the nearest pixel, along whichever axis is closer to the radius.
            const int longer = std::max({x, -x, y, -y});
            if (x * x + y * y - longer >= patch_radius * patch_radius) continue;
            offsets.x[y + patch_radius][x + patch_radius] = x;
            offsets.y[y + patch_radius][x + patch_radius] = y;
        }
    }
    return offsets;
}();

/// The direction from the corner to the centroid of the brightness around it, in degrees.
float orientation(const cv::Mat& grey, cv::Point corner) {
    int moment_x = 0, moment_y = 0;
    for (int y = 0; y < patch_width; ++y) {
        const std::uint8_t* pixels = grey.ptr(corner.y - patch_radius + y, corner.x - patch_radius);
        for (int x = 0; x <= patch_width; ++x) {
            moment_x += disc.x[y][x] * pixels[x];
            moment_y += disc.y[y][x] * pixels[x];
        }
    }
    return cv::fastAtan2(moment_y, moment_x);
}

std::vector<cv::KeyPoint> strongest_corners(const cv::Mat& grey, int count) {
    std::vector<cv::KeyPoint> corners = fast_corners(grey);
    cv::KeyPointsFilter::retainBest(corners, 2 * count);
    for (cv::KeyPoint& corner : corners) corner.response = harris_response(grey, corner.pt);
    cv::KeyPointsFilter::retainBest(corners, count);
    corners.resize(std::min<std::size_t>(corners.size(), count));
    for (cv::KeyPoint& corner : corners) corner.angle = orientation(grey, corner.pt);
    return corners;
}

}  // namespace

OrbExtractor::OrbExtractor(int max_features) {
    if (max_features < 0) throw std::invalid_argument("the number of ORB features cannot be negative");
    // Each level's share is in proportion to its width, and the last level takes what rounding has left.
    constexpr float shrink = 1.0 / level_ratio;
    float share = max_features * (1 - shrink) / (1 - static_cast<float>(std::pow(shrink, levels_.size())));
    int left = max_features;
    for (std::size_t i = 0; i < levels_.size(); ++i, share *= shrink) {
        levels_[i].scale = std::pow(level_ratio, i);
        levels_[i].max_features = i + 1 < levels_.size() ? std::min(cvRound(share), left) : left;
        left -= levels_[i].max_features;
    }
}

OrbFeatures OrbExtractor::operator()(const cv::Mat& grey) {
    if (grey.type() != CV_8UC1) throw std::invalid_argument("ORB needs an 8-bit image with one channel");
    OrbFeatures features;
    const auto describer = cv::ORB::create();
    cv::Mat image = grey;
    for (Level& level : levels_) {
        const float shrink = 1 / level.scale;
        const cv::Size size(cvRound(grey.cols * shrink), cvRound(grey.rows * shrink));
        if (std::min(size.width, size.height) <= 2 * corner_margin) break;
        if (size != image.size()) {
            cv::resize(image, level.pixels, size, 0, 0, cv::INTER_LINEAR_EXACT);
            image = level.pixels;
        }

        std::vector<cv::KeyPoint> corners = strongest_corners(image, level.max_features);
        if (corners.empty()) continue;
        cv::Mat descriptors;
        describer->compute(image, corners, descriptors);
        const auto* first = descriptors.ptr<Descriptor>();
        features.descriptors.insert(features.descriptors.end(), first, first + descriptors.rows);
        for (const cv::KeyPoint& corner : corners) {
            features.corners.emplace_back(corner.pt * level.scale, patch_width * level.scale, corner.angle);
        }
    }
    return features;
}

}  // namespace wrasse::features
