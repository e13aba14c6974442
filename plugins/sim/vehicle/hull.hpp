#pragma once

#include "water.hpp"

#include <Eigen/Geometry>

namespace wrasse::sim {

inline constexpr double gravity = 9.81;

/// In the body frame, about the centre of mass.
struct Wrench {
    Eigen::Vector3d force = Eigen::Vector3d::Zero();
    Eigen::Vector3d moment = Eigen::Vector3d::Zero();
};

struct Motion {
    Eigen::Vector3d position = Eigen::Vector3d::Zero();
    Eigen::Quaterniond attitude = Eigen::Quaterniond::Identity();
    Eigen::Vector3d velocity = Eigen::Vector3d::Zero();  ///< In the body frame, through the water
    Eigen::Vector3d rates = Eigen::Vector3d::Zero();
};

/// A rigid body under water, in SI units along and about the body's axes. The defaults are Aqua's.
struct Hull {
    double mass = 16.4;
    Eigen::Vector3d inertia{0.068, 0.278, 0.315};
    Eigen::Vector3d added_mass{6.98, 14.5, 32.41};
    Eigen::Vector3d added_inertia{0.40, 1.19, 0.55};
    Eigen::Vector3d quadratic_drag{11.3, 41.5, 86.0};
    Eigen::Vector3d quadratic_damping{0.027, 0.705, 0.343};

    // These are not published, and are estimates.
    Eigen::Vector3d linear_drag{0.6, 2.0, 4.0};
    Eigen::Vector3d linear_damping{0.02, 0.1, 0.05};
    /// The lift of a slender body with a blunt stern, for each (m/s)^2 of forward speed times cross-flow at the stern:
    /// the added mass of a metre of its section.
    Eigen::Vector3d stern_lift{0, 12.6, 35.5};
    double wet_weight = 0.5;  ///< Weight less buoyancy
    Eigen::Vector3d centre_of_buoyancy{0, 0, 0.003};

    /// Moves on by one midpoint step, under an `applied` wrench. Returns what an accelerometer reads meanwhile.
    Eigen::Vector3d advance(Motion& motion, const Wrench& applied, const Water::Flow& flow, double dt) const;
};

}  // namespace wrasse::sim
