#include "mounting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace wrasse::smoothing {
namespace {

using Eigen::Vector3d;

constexpr double most_askew = 20 * degree;

const char* side_of(const Vector3d& direction) {
    constexpr std::array<std::array<const char*, 2>, 3> sides{
        {{"forward", "backward"}, {"left", "right"}, {"up", "down"}}};
    int axis = 0;
    direction.cwiseAbs().maxCoeff(&axis);
    return sides[axis][direction[axis] < 0 ? 1 : 0];
}

void check_faces_forward(const Eigen::Matrix3d& camera_to_body, const std::string& origin) {
    const auto off_axis = [&](int axis) { return std::acos(std::clamp(camera_to_body(axis, axis), -1.0, 1.0)); };
    if (std::max(off_axis(0), off_axis(2)) <= most_askew) return;
    throw std::runtime_error{fmt::format(
        "{}: a steering camera must face forward and be upright, within {:.0f} degrees, but this one faces {} ({:.0f} "
        "degrees off) with its top {} ({:.0f} degrees off); check 'imu_rpy_deg' and 'camera'",
        origin, most_askew / degree, side_of(camera_to_body.col(0)), off_axis(0) / degree,
        side_of(camera_to_body.col(2)), off_axis(2) / degree)};
}

}  // namespace

Mounting read_kalibr(const std::filesystem::path& file, const std::string& camera,
                     const Eigen::Quaterniond& imu_to_body) {
    const common::KalibrCamera entry = common::read_kalibr_camera(file, camera);
    if (!entry.to_imu) {
        throw std::runtime_error{entry.origin +
                                 " has no T_cam_imu; give the camchain-imucam file of kalibr_calibrate_imu_camera"};
    }
    const Eigen::Matrix3d camera_to_optical{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}};
    const Eigen::Matrix3d camera_to_body = imu_to_body * entry.to_imu->linear() * camera_to_optical;
    check_faces_forward(camera_to_body, entry.origin);
    return {Eigen::Quaterniond{camera_to_body}.normalized(), entry.time_shift};
}

}  // namespace wrasse::smoothing
