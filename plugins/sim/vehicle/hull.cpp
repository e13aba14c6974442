#include "hull.hpp"

namespace wrasse::sim {
namespace {

using Eigen::Vector3d;

/// The distance over which the hull comes out of the water.
constexpr double hull_height = 0.125;
constexpr double half_length = 0.32;

struct Change {
    Vector3d position, attitude, velocity, rates;
    Vector3d specific_force;
};

Vector3d resistance(const Vector3d& linear, const Vector3d& quadratic, const Vector3d& speed) {
    return (linear + quadratic.cwiseProduct(speed.cwiseAbs())).cwiseProduct(speed);
}

/// Kirchhoff's equations, in the frame that moves with the water. There, the water's acceleration only tilts gravity.
Change change_of(const Hull& hull, const Motion& motion, const Wrench& applied, const Water::Flow& flow) {
    const Vector3d mass = hull.added_mass.array() + hull.mass;
    const Vector3d inertia = hull.added_inertia + hull.inertia;
    const Vector3d momentum = mass.cwiseProduct(motion.velocity);
    const Vector3d spin = inertia.cwiseProduct(motion.rates);

    const Vector3d up = motion.attitude.conjugate() * (gravity * Vector3d::UnitZ() + flow.acceleration);
    const double submerged = std::clamp(0.5 - motion.position.z() / hull_height, 0.0, 1.0);
    const Vector3d buoyancy = submerged * (hull.mass - hull.wet_weight / gravity) * up;

    const Vector3d stern{-half_length, 0, 0};
    const Vector3d lift =
        -std::max(motion.velocity.x(), 0.0) * hull.stern_lift.cwiseProduct(motion.velocity + motion.rates.cross(stern));

    const Vector3d force = applied.force + lift + buoyancy - hull.mass * up - motion.rates.cross(momentum) -
                           resistance(hull.linear_drag, hull.quadratic_drag, motion.velocity);
    const Vector3d moment = applied.moment + stern.cross(lift) + hull.centre_of_buoyancy.cross(buoyancy) -
                            motion.rates.cross(spin) - motion.velocity.cross(momentum) -
                            resistance(hull.linear_damping, hull.quadratic_damping, motion.rates);
    const Vector3d acceleration = force.cwiseQuotient(mass);
    return {.position = motion.attitude * motion.velocity + flow.velocity,
            .attitude = motion.rates,
            .velocity = acceleration,
            .rates = moment.cwiseQuotient(inertia),
            .specific_force = acceleration + motion.rates.cross(motion.velocity) + up};
}

Motion moved(const Motion& motion, const Change& change, double dt) {
    const Vector3d half_turn = change.attitude * dt / 2;
    const Eigen::Quaterniond turn{1, half_turn.x(), half_turn.y(), half_turn.z()};
    return {.position = motion.position + dt * change.position,
            .attitude = (motion.attitude * turn).normalized(),
            .velocity = motion.velocity + dt * change.velocity,
            .rates = motion.rates + dt * change.rates};
}

}  // namespace

Vector3d Hull::advance(Motion& motion, const Wrench& applied, const Water::Flow& flow, double dt) const {
    const Motion midway = moved(motion, change_of(*this, motion, applied, flow), dt / 2);
    const Change change = change_of(*this, midway, applied, flow);
    motion = moved(motion, change, dt);
    return change.specific_force;
}

}  // namespace wrasse::sim
