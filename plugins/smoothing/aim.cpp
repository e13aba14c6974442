#include "aim.hpp"

#include <algorithm>

namespace wrasse::smoothing {

Aim aim_along(const Eigen::Vector3d& direction) {
    return {std::atan2(direction.y(), direction.x()), std::atan2(direction.z(), direction.head<2>().norm())};
}

std::optional<Eigen::Quaterniond> attitude_from(const Imu& imu) {
    const auto [x, y, z, w] = imu.orientation;
    const Eigen::Quaterniond attitude{w, x, y, z};
    // ROS marks an IMU that gives no attitude with a first covariance of -1.
    const bool sound = std::abs(attitude.norm() - 1) < 0.1 && imu.orientation_covariance[0] != -1;
    return sound ? std::optional{attitude.normalized()} : std::nullopt;
}

Aim aim_for(const Manoeuvre& manoeuvre, double yaw_step, double pitch_step, const Eigen::Quaterniond& camera_to_world) {
    const double left = manoeuvre.yaw * yaw_step;
    const double up = manoeuvre.pitch * pitch_step;
    return aim_along(camera_to_world *
                     Eigen::Vector3d{std::cos(up) * std::cos(left), std::cos(up) * std::sin(left), std::sin(up)});
}

void AttitudeHistory::add(Time time, const Eigen::Quaterniond& attitude) {
    samples_.push_back({time, attitude});
    while (samples_.front().time < time - span) samples_.pop_front();
}

std::optional<Eigen::Quaterniond> AttitudeHistory::at(Time time) const {
    const auto next = std::ranges::lower_bound(samples_, time, {}, &Sample::time);
    const Sample* after = next != samples_.end() && next->time - time <= reach ? &*next : nullptr;
    const Sample* before = next != samples_.begin() && time - next[-1].time <= reach ? &next[-1] : nullptr;
    if (before != nullptr && after != nullptr) {
        return before->attitude.slerp(to_seconds(time - before->time) / to_seconds(after->time - before->time),
                                      after->attitude);
    }
    if (before != nullptr) return before->attitude;
    if (after != nullptr) return after->attitude;
    return {};
}

}  // namespace wrasse::smoothing
