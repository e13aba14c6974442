#pragma once

#include "common/kalibr.hpp"

namespace wrasse::smoothing {

using common::degree;
using common::rotation_of;

/// How the steering camera sits on the vehicle.
struct Mounting {
    /// The camera's axes here are like the body's: x along its view, y to the image's left, and z to its top.
    Eigen::Quaterniond camera_to_body = Eigen::Quaterniond::Identity();
    double time_shift = 0;  ///< Seconds to add to an image's time, to get the IMU's
};

/// Reads `camera` from the camchain-imucam file that Kalibr writes. Throws std::runtime_error if the file is faulty, or
/// if the camera comes out more than 20 degrees from facing forward or from upright.
Mounting read_kalibr(const std::filesystem::path& file, const std::string& camera,
                     const Eigen::Quaterniond& imu_to_body);

}  // namespace wrasse::smoothing
