/// Aqua's flippers and the limits of their motors.
#pragma once

#include <wrasse/messages/control.hpp>

#include <algorithm>
#include <numbers>

namespace wrasse::aqua {

inline constexpr double pi = std::numbers::pi;
inline constexpr double degree = pi / 180;

/// Thrust goes as amplitude times frequency. This stroke's is the unit of a BodyCommand.
inline constexpr double cruising_amplitude = 20 * degree;
inline constexpr double cruising_frequency = 2.5;
/// In those units: an amplitude of 30 degrees.
inline constexpr double max_thrust = 1.5;
inline constexpr double max_offset_rate = 4 * pi;

struct Shoulder {
    double x, y;

    /// +1 on the left, and -1 on the right.
    constexpr double side() const { return y > 0 ? 1 : -1; }
    /// -1 at the front, 0 in the middle and +1 at the rear.
    constexpr double end() const { return x > 0.1 ? -1 : x < -0.1 ? 1 : 0; }
    /// Opposite on the two diagonals, so that lifts in this pattern neither heave, roll nor pitch the body.
    constexpr double twist() const { return -side() * end(); }
    /// The upward force that this flipper owes to a command.
    constexpr double lift_for(const BodyCommand& body) const {
        return body.heave + side() * body.roll + end() * body.pitch;
    }
};

inline constexpr std::size_t flipper_count = 6;
inline constexpr std::array<Shoulder, flipper_count> shoulders{
    {{0.249, 0.1545}, {-0.007, 0.2045}, {-0.249, 0.1545}, {0.249, -0.1545}, {-0.007, -0.2045}, {-0.249, -0.1545}}};

using PerFlipper = std::array<double, flipper_count>;

/// The frequency never changes, because the robot's flippers would jump. The middle pair beats against the others.
inline FlipperCommand strokes(const PerFlipper& offset, const PerFlipper& thrust) {
    FlipperCommand command{.offset = offset, .phase = {0, pi, 0, 0, pi, 0}};
    command.frequency.fill(cruising_frequency);
    std::ranges::transform(thrust, command.amplitude.begin(), [](double each) { return each * cruising_amplitude; });
    return command;
}

/// Where an offset has come to after turning towards `target` for `dt`, as fast as the motor can.
inline double slewed(double offset, double target, double dt) {
    return offset + std::clamp(target - offset, -max_offset_rate * dt, max_offset_rate * dt);
}

/// No stroke, while the corner flippers turn broadside to brake whatever way the vehicle has on.
inline FlipperCommand parking_gait(const PerFlipper& offset, double dt) {
    PerFlipper next_offset;
    for (std::size_t index = 0; index < flipper_count; ++index) {
        next_offset[index] = slewed(offset[index], shoulders[index].twist() * pi / 2, dt);
    }
    return strokes(next_offset, {});
}

}  // namespace wrasse::aqua
