#include "downward_camera.hpp"

#include <Eigen/Geometry>

#include <algorithm>
#include <cmath>

namespace wrasse::topics {

void DownwardCamera::project(std::array<double, 2> position, std::array<double, 4> attitude,
                             std::array<double, 2> image_size, std::span<float> x, std::span<float> y) const {
    constexpr double reach = 5;
    const auto [width, height] = image_size;
    const double focal_length = std::max(width, 1.0) / 2 / std::tan(field_of_view / 2);
    const Eigen::Matrix3d to_world =
        (Eigen::Quaterniond(attitude.data()).normalized() * Eigen::AngleAxisd(yaw, Eigen::Vector3d::UnitZ())).matrix();
    for (std::size_t i = 0; i < std::min(x.size(), y.size()); ++i) {
        const Eigen::Vector3d ray = to_world * Eigen::Vector3d(height / 2 - y[i], width / 2 - x[i], -focal_length);
        const double length = altitude / std::max(-ray.z(), ray.norm() / reach);
        x[i] = static_cast<float>(position[0] + length * ray.x());
        y[i] = static_cast<float>(position[1] + length * ray.y());
    }
}

}  // namespace wrasse::topics
