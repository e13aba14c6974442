#include "downward_camera.hpp"

#include <Eigen/Geometry>

#include <algorithm>
#include <cmath>

namespace wrasse::common {

DownwardCamera::Places DownwardCamera::project(const Words& words, const Pose& pose, const Point& origin) const {
    constexpr double reach = 5;
    const double width = words.width;
    const double height = words.height;
    const Quaternion& q = pose.orientation;
    const double focal_length = std::max(width, 1.0) / 2 / std::tan(field_of_view / 2);
    const Eigen::Matrix3d to_world =
        (Eigen::Quaterniond(q.w, q.x, q.y, q.z).normalized() * Eigen::AngleAxisd(yaw, Eigen::Vector3d::UnitZ()))
            .matrix();
    Places places{{words.x.begin(), words.x.end()}, {words.y.begin(), words.y.end()}};
    auto& [x, y] = places;
    for (std::size_t i = 0; i < std::min(x.size(), y.size()); ++i) {
        const Eigen::Vector3d ray = to_world * Eigen::Vector3d(height / 2 - y[i], width / 2 - x[i], -focal_length);
        const double length = altitude / std::max(-ray.z(), ray.norm() / reach);
        x[i] = static_cast<float>(pose.position.x - origin.x + length * ray.x());
        y[i] = static_cast<float>(pose.position.y - origin.y + length * ray.y());
    }
    return places;
}

bool is_usable(const Pose& pose) {
    const auto& [position, q] = pose;
    return std::hypot(position.x, position.y) < 1e12 && std::isnormal(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

}  // namespace wrasse::common
