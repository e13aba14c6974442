#include "estimators.hpp"

#include <cmath>

namespace wrasse::aqua {
namespace {

/// All three of the depth filter's poles, in rad/s.
constexpr double pole = 1.4;

// With added mass, in kilograms.
constexpr double forward_mass = 23.4;
constexpr double sideways_mass = 30.9;

}  // namespace

void DepthFilter::update(double gauge, double acceleration, double dt) {
    if (!started) *this = {.depth = gauge, .bias = bias, .started = true};
    const double error = gauge - depth;
    depth += (sink_rate + 3 * pole * error) * dt;
    sink_rate += (acceleration - bias + 3 * pole * pole * error) * dt;
    bias -= pole * pole * pole * error * dt;
}

double SpeedModel::thrust_for(double acceleration, double yaw_rate) const {
    const double drag = (0.9 + 17.3 * std::abs(forward)) * forward;  // Of the hull and the trailing flippers
    return forward_mass * acceleration + drag - sideways_mass * sideways * yaw_rate;
}

void SpeedModel::update(double thrust, double yaw_rate, double dt) {
    const double side_drag = (2.5 + 18 * std::abs(forward) + 42 * std::abs(sideways)) * sideways;
    forward += (thrust - thrust_for(0, yaw_rate)) / forward_mass * dt;
    sideways -= (forward_mass * forward * yaw_rate + side_drag) / sideways_mass * dt;
}

}  // namespace wrasse::aqua
