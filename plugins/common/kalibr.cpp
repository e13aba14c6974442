#include "kalibr.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

namespace wrasse::common {
namespace {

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

std::vector<double> numbers_in(const YAML::Node& list) {
    if (!list) return {};
    if (!list.IsSequence()) refuse("line {}: a list of numbers is expected", line_of(list));
    std::vector<double> numbers;
    for (const YAML::Node& each : list) numbers.push_back(number_in(each));
    return numbers;
}

std::optional<Eigen::Isometry3d> transform_in(const YAML::Node& rows) {
    if (!rows) return {};
    const auto has_four = [](const YAML::Node& list) { return list.IsSequence() && list.size() == 4; };
    if (!has_four(rows) || !std::all_of(rows.begin(), rows.end(), has_four)) {
        refuse("line {}: a transform must be 4 rows of 4 numbers", line_of(rows));
    }
    Eigen::Isometry3d transform = Eigen::Isometry3d::Identity();
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) transform(row, column) = number_in(rows[row][column]);
    }
    const Eigen::Matrix3d rotation = transform.linear();
    if (!rotation.isUnitary(0.02) || rotation.determinant() < 0) {
        refuse("line {}: the transform's first three rows and columns are not a rotation", line_of(rows));
    }
    transform.linear() = Eigen::Quaterniond{rotation}.normalized().matrix();
    return transform;
}

/// Kalibr writes T_cam_imu, and some tools its inverse, or both.
std::optional<Eigen::Isometry3d> to_imu(const YAML::Node& camera) {
    const auto kalibrs = transform_in(camera["T_cam_imu"]);
    auto inverse = transform_in(camera["T_imu_cam"]);
    if (!kalibrs) return inverse;
    if (inverse && !kalibrs->linear().transpose().isApprox(inverse->linear(), 0.02)) {
        refuse("line {}: T_imu_cam is not the inverse of T_cam_imu; remove the wrong one",
               line_of(camera["T_imu_cam"]));
    }
    return kalibrs->inverse();
}

double time_shift_in(const YAML::Node& shift) {
    const double seconds = shift ? number_in(shift) : 0;
    if (std::abs(seconds) > longest_time_shift) {
        refuse("line {}: timeshift_cam_imu is over {} s; synchronise the camera with the IMU", line_of(shift),
               longest_time_shift);
    }
    return seconds;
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

}  // namespace

Eigen::Quaterniond rotation_of(double roll, double pitch, double yaw) {
    using Eigen::Vector3d;
    return Eigen::AngleAxisd{yaw, Vector3d::UnitZ()} * Eigen::AngleAxisd{pitch, Vector3d::UnitY()} *
           Eigen::AngleAxisd{roll, Vector3d::UnitX()};
}

KalibrCamera read_kalibr_camera(const std::filesystem::path& file, const std::string& name) try {
    const YAML::Node entry = load_camera(file, name);
    return {.origin = fmt::format("{}: {}", file.string(), name),
            .camera_model = entry["camera_model"].as<std::string>(""),
            .distortion_model = entry["distortion_model"].as<std::string>(""),
            .intrinsics = numbers_in(entry["intrinsics"]),
            .distortion_coeffs = numbers_in(entry["distortion_coeffs"]),
            .resolution = numbers_in(entry["resolution"]),
            .to_imu = to_imu(entry),
            .from_previous = transform_in(entry["T_cn_cnm1"]),
            .time_shift = time_shift_in(entry["timeshift_cam_imu"])};
} catch (const std::runtime_error& fault) {
    refuse("{}: {}", file.string(), fault.what());
}

}  // namespace wrasse::common
