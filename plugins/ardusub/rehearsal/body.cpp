#include "body.hpp"

#include "protocol.hpp"

namespace wrasse::ardusub {
namespace {

/// One degree of freedom, in SI units. All the figures are estimates.
struct Axis {
    double inertia;  ///< With the water that is carried along
    double linear_drag;
    double quadratic_drag;
    double full_thrust;

    double acceleration(double throttle, double speed, double other_force = 0) const {
        // A speed controller does nothing for the first 25 us of its 400.
        constexpr double dead_band = 25.0 / 400;
        const double drive = std::clamp((std::abs(throttle) - dead_band) / (1 - dead_band), 0.0, 1.0);
        const double thrust = std::copysign(full_thrust * std::pow(drive, 1.5), throttle);
        return (thrust + other_force - (linear_drag + quadratic_drag * std::abs(speed)) * speed) / inertia;
    }
};

constexpr Axis surge{17, 2, 35, 88};
constexpr Axis sway{26, 6, 100, 88};
constexpr Axis heave{25, 5, 130, 70};
constexpr Axis turning{0.53, 0.5, 2.5, 22};
constexpr double net_buoyancy = 2;
constexpr double swell_frequency = 360 * degree / 7;
constexpr double swell_heading = 1;

}  // namespace

Vector3 Body::flow() const {
    const double along = sea_.surge * std::cos(swell_frequency * time_);
    return {sea_.current * std::cos(sea_.current_heading) + along * std::cos(swell_heading),
            sea_.current * std::sin(sea_.current_heading) + along * std::sin(swell_heading),
            sea_.surge / 2 * std::sin(swell_frequency * time_)};
}

void Body::advance(const Throttle& throttle, double dt) {
    const auto [u, v, w] = velocity_;
    velocity_.x += dt * surge.acceleration(throttle.forward, u, sway.inertia * v * turn_rate_);
    velocity_.y += dt * sway.acceleration(throttle.left, v, -surge.inertia * u * turn_rate_);
    velocity_.z += dt * heave.acceleration(throttle.up, w, net_buoyancy);
    turn_rate_ += dt * turning.acceleration(throttle.yaw, turn_rate_);

    const Vector3 water = flow();
    heading_ = wrapped(heading_ + dt * turn_rate_);
    position_.x += dt * (water.x + u * std::cos(heading_) - v * std::sin(heading_));
    position_.y += dt * (water.y + u * std::sin(heading_) + v * std::cos(heading_));
    position_.z = std::min(position_.z + dt * (water.z + w), 0.0);
    if (position_.z == 0) velocity_.z = std::min(velocity_.z, 0.0);
    time_ += dt;
}

Odometry Body::odometry() const {
    return {.header = {.frame_id = "world"},
            .child_frame_id = "base_link",
            .pose = {.pose = {position_, attitude_of(0, 0, heading_)}},
            .twist = {.twist = {velocity_, {0, 0, turn_rate_}}}};
}

}  // namespace wrasse::ardusub
