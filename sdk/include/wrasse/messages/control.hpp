/// What a vehicle is asked to do. Angles are right-handed about the body's axes (x forward, y left, z up), so positive
/// roll is right side down, positive pitch is nose down, and positive heading or yaw is to the left.
#pragma once

#include <wrasse/message.hpp>

namespace wrasse {

/// The attitude is a turn by `heading`, then `pitch`, then `roll`.
struct Target {
    double roll = 0;
    double pitch = 0;
    double heading = 0;      ///< From the world's x axis
    double depth = 0;        ///< Metres below the surface
    bool hold_depth = true;  ///< If so, the autopilot chooses the pitch; if not, it follows `pitch` and ignores `depth`
};
WRASSE_MESSAGE(Target, "wrasse_msgs/Target", "The attitude and depth to hold", roll, pitch, heading, depth, hold_depth);

/// Forces and moments in the body frame. 1 asks each actuator that can help for the thrust that it gives when cruising.
struct BodyCommand {
    double surge = 0;  ///< Forward; negative brakes
    double heave = 0;  ///< Up
    double roll = 0;
    double pitch = 0;
    double yaw = 0;
    double speed = 0;  ///< m/s: not a demand, but the estimated speed through the water, on which a fin's lift depends
};
WRASSE_MESSAGE(BodyCommand, "wrasse_msgs/BodyCommand", "The efforts asked of a vehicle", surge, heave, roll, pitch, yaw,
               speed);

/// A flipper's angle is offset + amplitude cos(2 pi frequency t + phase): 0 trails behind, pi/2 points down and pi
/// forward. It pushes the body away from its tip. The order is left front, middle and rear, then right.
struct FlipperCommand {
    std::array<double, 6> offset{};
    std::array<double, 6> amplitude{};
    std::array<double, 6> frequency{};  ///< Hz
    std::array<double, 6> phase{};
};
WRASSE_MESSAGE(FlipperCommand, "wrasse_msgs/FlipperCommand", "The strokes of six flippers", offset, amplitude,
               frequency, phase);

struct Progress {
    std::uint32_t leg = 0;  ///< From 0
    double distance = 0;    ///< Metres swum since the start, by dead reckoning
    bool done = false;
};
WRASSE_MESSAGE(Progress, "wrasse_msgs/Progress", "How far a mission has come", leg, distance, done);

}  // namespace wrasse
