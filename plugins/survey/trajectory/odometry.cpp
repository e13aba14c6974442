#include "trajectory/odometry.hpp"

#include <algorithm>

namespace wrasse::survey {

using Eigen::Matrix3d;
using Eigen::Vector3d;

void FloorOdometry::add(double time, const cv::Mat1b& grey, const std::optional<Matrix3d>& axes,
                        const std::optional<Echo>& echo) {
    constexpr double patience = 3;  // Seconds for which a fish or a flash may hide the floor.
    const Pyramid image = pyramid_of(grey, mask_);
    if (axes && !std::exchange(has_heading_, true) && !stations_.empty()) turn_to(*axes);
    const Keyframe guess = predict(time, axes);
    stations_.push_back({time, guess.pose, stations_.empty() ? 1 : stations_.back().altitude, false, 0.1 * 0.1});
    last_sensed_ = axes;

    if (tracker_ && follow(*tracker_, image, guess)) {
        fresh_.reset();
    } else if (fresh_ && follow(*fresh_, image, guess)) {
        if (stations_.size() == 2) stations_[0].tracked = true;
        tracker_ = std::exchange(fresh_, {});
    } else {
        if (time - tracked_at_ > patience) tracker_.reset();
        fresh_.emplace(pinhole_, image, guess, guess.pose.place.z() - stations_.back().altitude);
        return;
    }
    const std::deque<Keyframe>& keyframes = tracker_->bundle().keyframes;
    if (echo && keyframes.back().frame == guess.frame)
        soundings_.add(keyframes, grey, stations_.back().altitude, *echo);
}

/// An IMU that starts late gives its heading to all that came before.
void FloorOdometry::turn_to(const Matrix3d& axes) {
    const Matrix3d offset = axes * stations_.back().pose.axes.transpose();
    const Matrix3d turn{Eigen::AngleAxisd{std::atan2(offset(1, 0), offset(0, 0)), Vector3d::UnitZ()}};
    for (Station& station : stations_) station.pose = {turn * station.pose.axes, turn * station.pose.place};
    tracker_.reset();
    fresh_.reset();
}

Keyframe FloorOdometry::predict(double time, const std::optional<Matrix3d>& axes) const {
    constexpr double longest_guess = 30;  // Seconds
    if (stations_.empty()) return {0, time, {axes.value_or(looking_down()), Vector3d::Zero()}, axes, sway_};
    const Station& last = stations_.back();
    CameraPose pose = last.pose;
    if (axes) pose.axes = last_sensed_ && last.tracked ? *axes * last_sensed_->transpose() * pose.axes : *axes;
    Vector3d step = pose.axes * velocity_ * std::max(std::min(time, tracked_at_ + longest_guess) - last.time, 0.0);
    step.z() = last.tracked ? std::clamp(step.z(), -last.altitude / 4, last.altitude / 4) : 0;
    pose.place += step;
    return {stations_.size(), time, pose, axes, sway_};
}

bool FloorOdometry::follow(Tracker& tracker, const Pyramid& image, const Keyframe& guess) {
    const auto sighting = tracker.follow(image, guess);
    if (!sighting) return false;
    const auto& [pose, carried] = *sighting;
    Station& now = stations_.back();
    const Station& last = stations_.end()[-2];
    const double altitude = pose.place.z() - tracker.floor();
    // The deviation over one altitude of travel, which is larger where fewer landmarks carry the unit.
    const double wander = (guess.sensed_axes ? 0.004 : 0.04) + 15 / std::pow(10.0 + static_cast<double>(carried), 2);
    now = {now.time, pose, altitude, true, wander * wander * (pose.place - last.pose.place).norm() / altitude};
    tracked_at_ = now.time;

    const std::deque<Keyframe>& keyframes = tracker.bundle().keyframes;
    if (keyframes.back().frame == guess.frame) {
        // Each frame moves with the keyframe before it.
        for (std::size_t k = keyframes.size() - std::min(keyframes.size(), Bundle::adjustable);
             k + 1 < keyframes.size(); ++k) {
            const Vector3d shift = keyframes[k].pose.place - stations_[keyframes[k].frame].pose.place;
            for (std::size_t i = keyframes[k].frame; i < keyframes[k + 1].frame; ++i) stations_[i].pose.place += shift;
            stations_[keyframes[k].frame].pose.axes = keyframes[k].pose.axes;
        }
    }
    constexpr double smoothing = 0.15;  // Seconds
    const double interval = now.time - last.time;
    const Vector3d measured = pose.axes.transpose() * (pose.place - last.pose.place) / interval;
    if (last.tracked || &tracker != &*tracker_)
        velocity_ += (measured - velocity_) * -std::expm1(-interval / smoothing);
    return true;
}

}  // namespace wrasse::survey
