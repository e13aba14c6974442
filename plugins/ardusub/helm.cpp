#include "helm.hpp"

namespace wrasse::ardusub {
namespace {

/// Below this v the vehicle is meant to hover.
constexpr double least_speed = 0.02;
/// rad/s for each radian of error.
constexpr double heading_gain = 1.5;
/// Within this the stick is let go, and ArduSub holds the heading itself.
constexpr double heading_tolerance = 1 * degree;
/// Yaw stick for each rad/s at a gain of 1: ArduSub's full stick is 45 degrees times ACRO_YAW_P (4.5) a second.
constexpr double stick_per_rate = 270;
/// How fast the dead zone is learnt, in stick for each radian that the vehicle failed to turn.
constexpr double learning_rate = 250;
constexpr double widest_dead_zone = 450;
/// The depth asked for stays within this of a vehicle that cannot descend, as on the bottom.
constexpr double leash = 0.5;

std::int16_t stick(double value) { return static_cast<std::int16_t>(std::lround(std::clamp(value, -1000.0, 1000.0))); }

}  // namespace

std::int16_t Helm::forward(double v) const {
    return stick(v < least_speed ? 0 : std::lerp(settings_.least_stick, settings_.cruise_stick, std::min(v, 1.0)));
}

std::int16_t Helm::yaw(double error, double rate, double gain, double dt) {
    error = wrapped(error);
    if (std::abs(error) < heading_tolerance) return 0;
    const double leftward = std::copysign(1.0, error);
    const double wanted = std::min(heading_gain * std::abs(error), settings_.max_turn);
    dead_zone_ = std::clamp(dead_zone_ + learning_rate * (wanted - leftward * rate) * dt, 0.0, widest_dead_zone);
    return stick(-leftward * (dead_zone_ + stick_per_rate * wanted / gain));
}

double Helm::depth(const Target& target, double v, double measured, double dt) {
    const double slope = std::tan(std::clamp(target.pitch, -80 * degree, 80 * degree));
    const double wanted =
        target.hold_depth ? target.depth - depth_ : std::clamp(v, 0.0, 1.0) * settings_.cruise * slope * dt;
    const double deeper = std::min(settings_.max_climb * dt, std::max(measured + leash - depth_, 0.0));
    return depth_ = std::max(depth_ + std::clamp(wanted, -settings_.max_climb * dt, deeper), 0.0);
}

}  // namespace wrasse::ardusub
