#include "trajectory/soundings.hpp"

#include "vision/disparities.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace wrasse::survey {

using Eigen::Vector3d;

void Soundings::add(const std::deque<Keyframe>& keyframes, const cv::Mat1b& grey, double altitude, const Echo& echo) {
    constexpr std::size_t most_recent = 12;
    const Keyframe& before = keyframes.end()[-2];
    Sounding sounding{keyframes.back(), echo, altitude, {}};
    const double baseline = (before.pose.place - sounding.keyframe.pose.place).head<2>().norm();
    if (!recent_.empty() && recent_.back().keyframe.frame == before.frame && baseline > altitude / 20) {
        sounding.relief =
            relief_between(before.pose, last_grey_, sounding.keyframe.pose, grey, before.pose.axes * echo.towards);
    }
    last_grey_ = grey;
    recent_.push_back(std::move(sounding));
    if (recent_.size() < most_recent) return;
    if (const auto clue = clue_from(recent_[2])) settled_.push_back(*clue);
    recent_.pop_front();
}

std::vector<ScaleClue> Soundings::clues() const {
    std::vector<ScaleClue> all = settled_;
    for (std::size_t i = 2; i < recent_.size(); ++i) {
        if (const auto clue = clue_from(recent_[i])) all.push_back(*clue);
    }
    return all;
}

std::vector<Vector3d> Soundings::relief_between(const CameraPose& left, const cv::Mat1b& left_grey,
                                                const CameraPose& right, const cv::Mat1b& right_grey,
                                                const Vector3d& towards) const {
    const double focal = std::min(pinhole_.focal.x() * 1.5, 140.0);
    const cv::Size size{cvRound(1.7 * focal), cvRound(0.8 * focal)};
    const Pinhole strip{size, {focal, focal}, {size.width / 2.0, size.height / 2.0}};
    const Eigen::Matrix3d axes = rectified_axes(right.place - left.place, towards);
    const auto rectified = [&](const CameraPose& pose, const cv::Mat1b& grey) {
        const cv::Matx33d to_image = pinhole_.matrix() * as_matx(pose.axes.transpose() * axes) * strip.matrix().inv();
        Rectified image;
        cv::warpPerspective(grey, image.grey, to_image, size, cv::INTER_CUBIC | cv::WARP_INVERSE_MAP,
                            cv::BORDER_REPLICATE);
        cv::warpPerspective(mask_, image.mask, to_image, size, cv::INTER_NEAREST | cv::WARP_INVERSE_MAP);
        return image;
    };
    const double baseline = (right.place - left.place).norm();
    std::vector<Vector3d> points;
    for (const auto& [pixel, disparity] : match_rows(rectified(left, left_grey), rectified(right, right_grey))) {
        points.emplace_back(left.place + axes * strip.ray(pixel) * (focal * baseline / disparity));
    }
    return points;
}

std::optional<ScaleClue> Soundings::clue_from(const Sounding& sounding) const {
    constexpr std::ptrdiff_t least_points = 30;
    const auto& [keyframe, echo, altitude, relief] = sounding;
    const double least_cosine = std::cos(std::max(echo.beam / 2, 0.05));
    const Vector3d axis = keyframe.pose.axes * echo.towards;
    // Where the images miss the thing that was heard, the floor seems too far, and the unit too small.
    ScaleClue clue{.frame = keyframe.frame, .metres = echo.range / altitude, .errs_low = true};
    // The sounder's place is known in metres, so it depends on the answer.
    for (int pass = 0; pass < 3; ++pass) {
        const Vector3d origin = keyframe.pose.place + keyframe.pose.axes * echo.from / clue.metres;
        std::vector<double> ranges;
        for (const Sounding& each : recent_) {
            for (const Vector3d& point : each.relief) {
                const double range = (point - origin).norm();
                if ((point - origin).dot(axis) > least_cosine * range) ranges.push_back(range);
            }
        }
        if (std::ssize(ranges) < least_points) return {};
        std::ranges::sort(ranges);
        // Not the very nearest, which is so by its noise.
        const double nearest = ranges[ranges.size() / 50];
        clue.metres = echo.range / nearest;
        clue.error = 0.02 + 0.3 * (ranges[ranges.size() / 2] / nearest - 1);
    }
    return clue;
}

}  // namespace wrasse::survey
