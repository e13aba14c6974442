#pragma once

#include <Eigen/Geometry>

#include <filesystem>
#include <numbers>
#include <string>

namespace wrasse::smoothing {

inline constexpr double degree = std::numbers::pi / 180;

/// How the steering camera sits on the vehicle.
struct Mounting {
    /// The camera's axes here are like the body's: x along its view, y to the image's left, and z to its top.
    Eigen::Quaterniond camera_to_body = Eigen::Quaterniond::Identity();
    double time_shift = 0;  ///< Seconds to add to an image's time, to get the IMU's
};

/// A turn about z by `yaw`, then about the new y by `pitch`, then about the new x by `roll`.
Eigen::Quaterniond rotation_of(double roll, double pitch, double yaw);

/// Reads `camera` from the camchain-imucam file that Kalibr writes. Throws std::runtime_error if the file is faulty, or
/// if the camera comes out more than 20 degrees from facing forward or from upright.
Mounting read_kalibr(const std::filesystem::path& file, const std::string& camera,
                     const Eigen::Quaterniond& imu_to_body);

}  // namespace wrasse::smoothing
