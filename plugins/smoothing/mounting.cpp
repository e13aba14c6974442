#include "mounting.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <vector>

namespace wrasse::smoothing {
namespace {

using Eigen::Vector3d;

constexpr double most_askew = 20 * degree;
constexpr double longest_time_shift = 0.25;
constexpr std::uintmax_t largest_file = 1 << 20;

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> text, Values&&... values) {
    throw std::runtime_error{fmt::format(text, std::forward<Values>(values)...)};
}

int line_of(const YAML::Node& node) { return node.Mark().line + 1; }

double number_in(const YAML::Node& node) {
    const double value = node.as<double>(NAN);
    if (!std::isfinite(value)) refuse("line {}: '{}' is not a number", line_of(node), node.Scalar());
    return value;
}

Eigen::Matrix3d rotation_in(const YAML::Node& transform) {
    const auto has_four = [](const YAML::Node& list) { return list.IsSequence() && list.size() == 4; };
    if (!has_four(transform) || !std::all_of(transform.begin(), transform.end(), has_four)) {
        refuse("line {}: a transform must be 4 rows of 4 numbers", line_of(transform));
    }
    const Eigen::Matrix3d rotation =
        Eigen::Matrix3d::NullaryExpr([&](auto row, auto column) { return number_in(transform[row][column]); });
    if (!rotation.isUnitary(0.02) || rotation.determinant() < 0) {
        refuse("line {}: the transform's first three rows and columns are not a rotation", line_of(transform));
    }
    return rotation;
}

/// From optical axes: x right, y down and z forward. Kalibr writes T_cam_imu, and some tools its inverse, or both.
Eigen::Matrix3d optical_to_imu(const YAML::Node& camera) {
    const YAML::Node kalibrs = camera["T_cam_imu"];
    const YAML::Node inverse = camera["T_imu_cam"];
    if (!kalibrs && !inverse) {
        refuse("line {}: the camera has no T_cam_imu; give the camchain-imucam file of kalibr_calibrate_imu_camera",
               line_of(camera));
    }
    if (!kalibrs) return rotation_in(inverse);
    Eigen::Matrix3d rotation = rotation_in(kalibrs).transpose();
    if (inverse && !rotation.isApprox(rotation_in(inverse), 0.02)) {
        refuse("line {}: T_imu_cam is not the inverse of T_cam_imu; remove the wrong one", line_of(inverse));
    }
    return rotation;
}

YAML::Node load_camera(const std::filesystem::path& file, const std::string& name) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error) refuse("cannot be read: {}", error.message());
    if (size > largest_file) refuse("is over 1 MB, so it is not a Kalibr file");

    const YAML::Node cameras = YAML::LoadFile(file);
    if (!cameras.IsMap()) refuse("is not a Kalibr file, which begins with 'cam0:'");
    if (const YAML::Node camera = cameras[name]; camera && camera.IsMap()) return camera;
    std::vector<std::string> names;
    for (const auto& entry : cameras) names.push_back(entry.first.Scalar());
    refuse("has no camera '{}'; set 'camera' to one of its entries: {}", name, fmt::join(names, ", "));
}

const char* side_of(const Vector3d& direction) {
    constexpr std::array<std::array<const char*, 2>, 3> sides{
        {{"forward", "backward"}, {"left", "right"}, {"up", "down"}}};
    int axis = 0;
    direction.cwiseAbs().maxCoeff(&axis);
    return sides[axis][direction[axis] < 0 ? 1 : 0];
}

void check_faces_forward(const Eigen::Matrix3d& camera_to_body) {
    const auto off_axis = [&](int axis) { return std::acos(std::clamp(camera_to_body(axis, axis), -1.0, 1.0)); };
    if (std::max(off_axis(0), off_axis(2)) <= most_askew) return;
    refuse(
        "a steering camera must face forward and be upright, within {:.0f} degrees, but this one faces {} ({:.0f} "
        "degrees off) with its top {} ({:.0f} degrees off); check 'imu_rpy_deg' and 'camera'",
        most_askew / degree, side_of(camera_to_body.col(0)), off_axis(0) / degree, side_of(camera_to_body.col(2)),
        off_axis(2) / degree);
}

}  // namespace

Eigen::Quaterniond rotation_of(double roll, double pitch, double yaw) {
    return Eigen::AngleAxisd{yaw, Vector3d::UnitZ()} * Eigen::AngleAxisd{pitch, Vector3d::UnitY()} *
           Eigen::AngleAxisd{roll, Vector3d::UnitX()};
}

Mounting read_kalibr(const std::filesystem::path& file, const std::string& camera,
                     const Eigen::Quaterniond& imu_to_body) try {
    const YAML::Node entry = load_camera(file, camera);
    const Eigen::Matrix3d camera_to_optical{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}};
    const Eigen::Matrix3d camera_to_body = imu_to_body * optical_to_imu(entry) * camera_to_optical;
    check_faces_forward(camera_to_body);

    const YAML::Node shift = entry["timeshift_cam_imu"];
    const double time_shift = shift ? number_in(shift) : 0;
    if (std::abs(time_shift) > longest_time_shift) {
        refuse("line {}: timeshift_cam_imu is over {} s; synchronise the camera with the IMU", line_of(shift),
               longest_time_shift);
    }
    return {Eigen::Quaterniond{camera_to_body}.normalized(), time_shift};
} catch (const std::runtime_error& fault) {
    refuse("{}: {}", file.string(), fault.what());
}

}  // namespace wrasse::smoothing
