#include "conventions.hpp"

#include "flippers.hpp"
#include "situation.hpp"

namespace wrasse::aqua {
namespace {

template <class From, class To>
void copy_imu(const From& from, To& to) {
    const auto copy = [](const auto& source, auto& target) {
        target.x = source.x;
        target.y = source.y;
        target.z = source.z;
    };
    copy(from.orientation, to.orientation);
    to.orientation.w = from.orientation.w;
    copy(from.angular_velocity, to.angular_velocity);
    copy(from.linear_acceleration, to.linear_acceleration);
    std::ranges::copy(from.orientation_covariance, to.orientation_covariance.begin());
    std::ranges::copy(from.angular_velocity_covariance, to.angular_velocity_covariance.begin());
    std::ranges::copy(from.linear_acceleration_covariance, to.linear_acceleration_covariance.begin());
}

}  // namespace

aquacore::Command to_ros(const BodyCommand& body) {
    const auto unit = [](double effort) { return static_cast<float>(std::clamp(effort, -1.0, 1.0)); };
    return {.speed = std::max(unit(body.surge), 0.0F),
            .yaw = unit(-body.yaw),
            .pitch = unit(body.pitch),
            .roll = unit(body.roll),
            .heave = unit(body.heave)};
}

BodyCommand from_ros(const aquacore::Command& command) {
    return {.surge = command.speed,
            .heave = command.heave,
            .roll = command.roll,
            .pitch = command.pitch,
            .yaw = -command.yaw};
}

aquacore::PeriodicLegCommand to_ros(const FlipperCommand& flippers) {
    aquacore::PeriodicLegCommand legs{.header = header_now()};
    std::ranges::copy(flippers.amplitude, legs.amplitudes.begin());
    std::ranges::copy(flippers.frequency, legs.frequencies.begin());
    std::ranges::copy(flippers.phase, legs.phase_offsets.begin());
    std::ranges::copy(flippers.offset, legs.leg_offsets.begin());
    return legs;
}

FlipperCommand from_ros(const aquacore::PeriodicLegCommand& legs) {
    FlipperCommand flippers;
    std::ranges::copy(legs.amplitudes, flippers.amplitude.begin());
    std::ranges::copy(legs.frequencies, flippers.frequency.begin());
    std::ranges::copy(legs.phase_offsets, flippers.phase.begin());
    std::ranges::copy(legs.leg_offsets, flippers.offset.begin());
    return flippers;
}

msg::Imu to_ros(const Imu& imu) {
    msg::Imu message;
    message.header = header_now();
    copy_imu(imu, message);
    return message;
}

Imu from_ros(const msg::Imu& imu) {
    Imu message;
    copy_imu(imu, message);
    return message;
}

aquacore::StateMsg to_ros(const Pose& pose) {
    const auto [x, y, z, w] = pose.orientation;
    const Eigen::Matrix3d axes = Eigen::Quaterniond{w, x, y, z}.normalized().toRotationMatrix();
    const auto degrees = [](double sine, double cosine) {
        return static_cast<float>(std::atan2(sine, cosine) / degree);
    };
    return {.header = header_now(),
            .roll = degrees(axes(2, 1), axes(2, 2)),
            .pitch = degrees(axes(2, 0), std::hypot(axes(0, 0), axes(1, 0))),
            .yaw = -degrees(axes(1, 0), axes(0, 0)),
            .depth = static_cast<float>(-pose.position.z)};
}

Pose from_ros(const aquacore::StateMsg& state) {
    const Eigen::Quaterniond attitude = attitude_of(state.roll * degree, -state.pitch * degree, -state.yaw * degree);
    return {.position = {.z = -state.depth}, .orientation = {attitude.x(), attitude.y(), attitude.z(), attitude.w()}};
}

msg::Header header_now() {
    msg::Header header;
    header.stamp.fromNSec(ros::WallTime::now().toNSec());
    return header;
}

}  // namespace wrasse::aqua
