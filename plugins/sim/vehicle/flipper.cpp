#include "flipper.hpp"

#include <algorithm>
#include <cmath>

namespace wrasse::sim {
namespace {

using Eigen::Vector3d;

constexpr double full_turn = 2 * std::numbers::pi;
/// From the shoulder to the centre of pressure.
constexpr double arm = 0.12;
/// A flat plate's normal force gives it the lift coefficient sin 2a, and the drag coefficient 1 - cos 2a.
constexpr double normal_coefficient = 2;
constexpr double edgewise_coefficient = 0.15;

}  // namespace

Wrench Flipper::advance(const Stroke& wanted, const Motion& body, double dt) {
    const double offset_rate = std::clamp((wanted.offset - offset_) / dt, -max_offset_rate, max_offset_rate);
    const double shortfall = std::clamp(wanted.amplitude, 0.0, max_amplitude) - amplitude_;
    const double frequency = std::clamp(wanted.frequency, 0.0, max_frequency);
    offset_ += offset_rate * dt;
    amplitude_ += std::clamp(shortfall, -max_amplitude_rate * dt, max_amplitude_rate * dt);
    cycle_ = std::fmod(cycle_ + full_turn * frequency * dt, full_turn);

    const double beat = std::sin(cycle_ + wanted.phase);
    // The blade stands at its mean angle, because the law for mean thrust already counts what the stroke costs in drag.
    const double angle = offset_ + blade_.misalignment;
    const Vector3d axis{std::cos(angle), 0, std::sin(angle)};  // From the tip to the shoulder
    const Vector3d normal{-axis.z(), 0, axis.x()};
    const double sweep_rate = offset_rate - amplitude_ * full_turn * frequency * beat;

    const Vector3d centre = blade_.shoulder - arm * axis;
    const Vector3d velocity = body.velocity + body.rates.cross(centre) - blade_.stiffness * arm * sweep_rate * normal;
    const Vector3d plate = -blade_.dynamic_area * velocity.norm() *
                           (normal_coefficient * velocity.dot(normal) * normal + edgewise_coefficient * velocity);
    // Thrust peaks in the middle of each half stroke. The mean of 2 sin^2 is 1.
    const Vector3d thrust = blade_.thrust * amplitude_ * frequency * 2 * beat * beat * axis;
    return {.force = plate + thrust, .moment = centre.cross(plate) + blade_.shoulder.cross(thrust)};
}

}  // namespace wrasse::sim
