#include "survey_log.hpp"

#include "pictures.hpp"

#include <wrasse/messages/opencv.hpp>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include <cmath>
#include <numbers>

namespace wrasse::report {
namespace {

constexpr double degrees_in_a_radian = 180 / std::numbers::pi;

/// Empty if the value is unknown.
std::string csv_number(std::optional<double> value, double factor = 1) {
    return value && std::isfinite(*value) ? fmt::format("{:.5g}", *value * factor) : "";
}

}  // namespace

void SurveyFrame::add(const Cover& cover) {
    if (std::isnan(cover.coral) || cover.coral < 0 || cover.coral > 1) return;
    coral = cover.coral;
    if (cover.map.encoding != "mono8" || cover.map.width == 0 || cover.map.height == 0) return;
    const cv::Moments moments = cv::moments(as_mat(cover.map) >= 128, true);
    if (moments.m00 > 0) coral_side = 1 - 2 * (moments.m10 / moments.m00 + 0.5) / cover.map.width;
}

bool SurveyFrame::saw_obstacle() const {
    return obstacles && obstacles->nearest > 0 && obstacles->nearest < 1e6 &&
           std::abs(obstacles->mean_bearing) <= std::numbers::pi;
}

std::string SurveyFrame::csv_row(std::size_t index) const {
    std::string stereo = obstacles ? std::to_string(obstacles->points.size()) : "";
    stereo += saw_obstacle() ? fmt::format(",{},{},{}", csv_number(obstacles->nearest),
                                           csv_number(obstacles->nearest_bearing, degrees_in_a_radian),
                                           csv_number(obstacles->mean_bearing, degrees_in_a_radian))
                             : ",,,";
    return fmt::format("{},{:.6f},{},{},{},{},{}\n", index, to_seconds(Time{time}), csv_number(coral),
                       csv_number(coral_side), stereo, csv_number(yaw_class),
                       csv_number(turn_rate, degrees_in_a_radian));
}

void Correlation::add(double x, double y) {
    ++count_;
    x_ += x;
    y_ += y;
    xx_ += x * x;
    yy_ += y * y;
    xy_ += x * y;
}

std::optional<double> Correlation::value() const {
    const double spreads = (count_ * xx_ - x_ * x_) * (count_ * yy_ - y_ * y_);
    if (count_ < 30 || !(spreads > 1e-9)) return {};
    return (count_ * xy_ - x_ * y_) / std::sqrt(spreads);
}

void SurveyLog::add(const SurveyFrame& frame) {
    if (frames++ == 0) begin = frame.time;
    end = frame.time;
    if (frame.coral) coral.add(frame.time, *frame.coral);
    over_10 += frame.coral > 0.1 ? 1 : 0;
    over_25 += frame.coral > 0.25 ? 1 : 0;
    pairs += frame.obstacles ? 1 : 0;
    if (frame.saw_obstacle()) nearest.add(frame.time, frame.obstacles->nearest);

    if (frame.yaw_class && !std::exchange(has_yaw_classes, true)) {
        sample = {};
        turn_with_obstacles = turn_with_coral = {};
    }
    const std::optional<double> turn = has_yaw_classes ? std::optional<double>{frame.yaw_class} : frame.turn_rate;
    if (!turn || (!frame.saw_obstacle() && !frame.coral_side)) return;
    if (frame.saw_obstacle()) turn_with_obstacles.add(*turn, frame.obstacles->mean_bearing);
    if (frame.coral_side) turn_with_coral.add(*turn, *frame.coral_side);
    if (!sample.begin) sample.begin = frame.time;
    if (Time{frame.time - *sample.begin} > std::chrono::minutes{1}) return;
    sample.turn.add(frame.time, *turn);
    if (frame.saw_obstacle()) sample.bearing.add(frame.time, frame.obstacles->mean_bearing);
    if (frame.coral_side) sample.coral_side.add(frame.time, *frame.coral_side);
}

void SurveyLog::add_overlay(std::int64_t time, double share, const Image& image) {
    constexpr std::size_t most_kept = 36;
    constexpr int picture_side = 480;
    if (image.width == 0 || image.height == 0 || offered_++ % stride_ != 0) return;
    if (overlays_.size() == most_kept) {
        std::erase_if(overlays_, [odd = true](const Overlay&) mutable { return odd = !odd; });
        stride_ *= 2;
    }
    overlays_.push_back({time, share, shrink(as_mat(image), picture_side)});
}

std::vector<SurveyLog::Overlay> SurveyLog::overlays(std::size_t count) const {
    std::vector<Overlay> chosen(std::min(count, overlays_.size()));
    for (std::size_t i = 0; i < chosen.size(); ++i)
        chosen[i] = overlays_[(2 * i + 1) * overlays_.size() / (2 * chosen.size())];
    return chosen;
}

}  // namespace wrasse::report
