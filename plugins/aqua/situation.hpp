#pragma once

#include <wrasse/messages/control.hpp>

#include <Eigen/Geometry>

#include <cmath>
#include <optional>

namespace wrasse::aqua {

inline constexpr double gravity = 9.81;

struct Inertial {
    Eigen::Quaterniond attitude;
    Eigen::Vector3d rates;
    Eigen::Vector3d specific_force;

    /// In the body frame.
    Eigen::Vector3d up() const { return attitude.conjugate() * Eigen::Vector3d::UnitZ(); }
    double heading() const {
        const Eigen::Vector3d nose = attitude * Eigen::Vector3d::UnitX();
        return std::atan2(nose.y(), nose.x());
    }
};

/// All that an autopilot knows. What is stale or senseless is empty, and `v` is then 0.
struct Situation {
    std::optional<Inertial> inertial{};
    std::optional<double> depth{};
    std::optional<Target> target{};
    double v = 0;
};

inline Eigen::Quaterniond attitude_of(double roll, double pitch, double heading) {
    return Eigen::AngleAxisd{heading, Eigen::Vector3d::UnitZ()} * Eigen::AngleAxisd{pitch, Eigen::Vector3d::UnitY()} *
           Eigen::AngleAxisd{roll, Eigen::Vector3d::UnitX()};
}

}  // namespace wrasse::aqua
