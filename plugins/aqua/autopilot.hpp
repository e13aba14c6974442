#pragma once

#include "estimators.hpp"
#include "situation.hpp"

namespace wrasse::aqua {

/// All that the autopilot carries from one step to the next.
struct AutopilotState {
    std::uint32_t version = 1;
    DepthFilter vertical{};
    SpeedModel speed{};
    double heave_trim = 0;
    std::array<double, 3> moment_trim{};
    double pitch = 0;  ///< The pitch being steered for
    Target refuge{};   ///< What to hold while there is no target
    bool has_refuge = false;
};
WRASSE_MESSAGE(AutopilotState, "wrasse_msgs/AquaAutopilotState", "An autopilot's estimates and trim", version, vertical,
               speed, heave_trim, moment_trim, pitch, refuge, has_refuge);

/// Holds a speed, an attitude and a depth.
class Autopilot {
public:
    struct Settings {
        double cruise = 0.45;        ///< m/s at v = 1
        double stroke_speed = 0.45;  ///< m/s with the cruising stroke
        double max_turn_rate = 0.5;  ///< rad/s
        double max_pitch = 0.5;      ///< When changing depth
        double attitude_gain = 1;
        double depth_gain = 1;
    };

    BodyCommand step(const Situation& situation, const Settings& settings, double dt);

    AutopilotState state;

private:
    Target target_for(const Situation& situation);
    double hold_speed(double v, double yaw_rate, const Settings& settings, double dt);
    /// Returns the heave, and sets the pitch to steer for.
    double hold_depth(double depth, const Settings& settings, double dt);
    Eigen::Vector3d hold_attitude(const Inertial& inertial, const Target& target, const Settings& settings, double dt);
};

}  // namespace wrasse::aqua
