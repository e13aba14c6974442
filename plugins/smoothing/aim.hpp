/// From classes in an image to a direction in the world.
#pragma once

#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/steering.hpp>

#include <Eigen/Geometry>

#include <deque>
#include <optional>

namespace wrasse::smoothing {

/// Radians. Positive heading is to the left, and positive elevation is up.
struct Aim {
    double heading = 0;
    double elevation = 0;
};

Aim aim_along(const Eigen::Vector3d& direction);

/// None if the IMU gives no attitude, or one that is not a rotation.
std::optional<Eigen::Quaterniond> attitude_from(const Imu& imu);

/// `yaw_step` and `pitch_step` are the angles of class 1: P FOV / 6.
Aim aim_for(const Manoeuvre& manoeuvre, double yaw_step, double pitch_step, const Eigen::Quaterniond& camera_to_world);

/// The attitudes of the last few seconds.
class AttitudeHistory {
public:
    static constexpr Time span = std::chrono::seconds{6};
    /// An attitude says nothing of a time further from it than this.
    static constexpr Time reach = std::chrono::milliseconds{300};

    /// In order of time.
    void add(Time time, const Eigen::Quaterniond& attitude);
    std::optional<Eigen::Quaterniond> at(Time time) const;

private:
    struct Sample {
        Time time;
        Eigen::Quaterniond attitude;
    };
    std::deque<Sample> samples_;
};

}  // namespace wrasse::smoothing
