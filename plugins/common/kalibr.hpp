#pragma once

#include <Eigen/Geometry>

#include <filesystem>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

namespace wrasse::common {

inline constexpr double degree = std::numbers::pi / 180;

/// A turn about z by `yaw`, then about the new y by `pitch`, then about the new x by `roll`.
Eigen::Quaterniond rotation_of(double roll, double pitch, double yaw);

/// One entry of a camchain file, with whatever it leaves out empty. A camera's axes are optical: x right, y down and z
/// along the view.
struct KalibrCamera {
    std::string origin{};  ///< The file and the entry, to begin an error
    std::string camera_model{};
    std::string distortion_model{};
    std::vector<double> intrinsics{};
    std::vector<double> distortion_coeffs{};
    std::vector<double> resolution{};
    std::optional<Eigen::Isometry3d> to_imu{};
    std::optional<Eigen::Isometry3d> from_previous{};  ///< From the camera before it in the chain
    double time_shift = 0;                             ///< Seconds to add to an image's time, to get the IMU's
};

/// Throws a std::runtime_error that names the file and the line.
KalibrCamera read_kalibr_camera(const std::filesystem::path& file, const std::string& name);

}  // namespace wrasse::common
