#include "autopilot.hpp"

#include "flippers.hpp"

namespace wrasse::aqua {
namespace {

using Eigen::Vector3d;

// Efforts are in the units of a BodyCommand, and all else is SI.

constexpr double speed_gain = 3;
/// Short of the flippers' most, so that some is left for attitude.
constexpr double max_surge = 1.3;
constexpr double max_heave = 1.2;
constexpr double max_yaw = 1;

/// Rate of climb for each metre too deep.
constexpr double climb_gain = 0.5;
constexpr double max_hovering_climb = 0.12;
/// Heave for each m/s of climb that is lacking.
constexpr double heave_gain = 13;
constexpr double heave_trim_gain = 1;
/// From this fraction of cruising speed up, the nose points along the climb; at rest it stays level.
constexpr double pitching_speed = 0.2;
/// Following the climb's true slope at speeds under this would rock the cameras for little gain.
constexpr double least_slope_speed = 0.35;
/// The climb that pitch takes over for each unit of heave, which turns the nose into the vertical surge.
constexpr double heave_relief = 0.03;
constexpr double pitch_lag = 0.3;

// Roll, pitch and yaw.
const Vector3d stiffness{11, 10, 4};
const Vector3d damping{3.2, 5, 2.7};
const Vector3d trim_gain{3, 2, 1};
/// A pitched body turns about the vertical partly by rolling, which takes less effort than yawing.
const Vector3d turning_effort{0.3, 1, 1};
/// Yaw for each (m/s)^2 of speed times sideslip: the hull's wish to turn broadside (the Munk moment).
constexpr double slip_gain = 4.5;

// Trim is learned only from small errors, and is bounded, so that it cannot wind up.
constexpr double trimming_depth_error = 0.05;
constexpr double trimming_angle = 0.1;
constexpr double max_heave_trim = 1;
constexpr double max_moment_trim = 0.4;

double limited(double value, double limit) { return std::clamp(value, -limit, limit); }

double smoothstep(double x) {
    x = std::clamp(x, 0.0, 1.0);
    return x * x * (3 - 2 * x);
}

}  // namespace

BodyCommand Autopilot::step(const Situation& situation, const Settings& settings, double dt) {
    const std::optional<Inertial>& inertial = situation.inertial;
    BodyCommand body{.surge = hold_speed(situation.v, inertial ? inertial->rates.z() : 0, settings, dt),
                     .heave = state.heave_trim,
                     .speed = state.speed.forward};

    if (inertial && situation.depth) {
        state.vertical.update(*situation.depth, gravity - (inertial->attitude * inertial->specific_force).z(), dt);
    } else {
        state.vertical.started = false;
    }
    if (!inertial) {
        state.has_refuge = false;
        return body;
    }

    const Target target = target_for(situation);
    if (target.hold_depth && situation.depth) {
        body.heave = hold_depth(target.depth, settings, dt);
    } else {
        state.pitch = target.hold_depth ? 0 : target.pitch;
    }
    // On its side the body's heave no longer lifts, and on its back it sinks.
    body.heave *= inertial->up().z();

    const Vector3d moment = hold_attitude(*inertial, target, settings, dt);
    body.roll = moment.x();
    body.pitch = moment.y();
    body.yaw = moment.z();
    return body;
}

Target Autopilot::target_for(const Situation& situation) {
    if (situation.target) {
        state.has_refuge = false;
        return *situation.target;
    }
    if (!state.has_refuge) state.refuge = {.heading = situation.inertial->heading(), .depth = state.vertical.depth};
    state.has_refuge = situation.depth.has_value();
    return state.refuge;
}

double Autopilot::hold_speed(double v, double yaw_rate, const Settings& settings, double dt) {
    const double unit = SpeedModel{.forward = settings.stroke_speed}.thrust_for(0, 0);
    const double thrust = state.speed.thrust_for(speed_gain * (v * settings.cruise - state.speed.forward), yaw_rate);
    const double surge = std::clamp(thrust / unit, -max_surge, v > 0 ? max_surge : 0);
    state.speed.update(surge * unit, yaw_rate, dt);
    return surge;
}

double Autopilot::hold_depth(double depth, const Settings& settings, double dt) {
    const double speed = std::max(state.speed.forward, 0.0);
    const double too_deep = state.vertical.depth - depth;
    const double max_climb = max_hovering_climb + speed * std::sin(settings.max_pitch);
    const double climb = limited(settings.depth_gain * climb_gain * too_deep, max_climb);
    const double wanted = state.heave_trim + settings.depth_gain * heave_gain * (climb + state.vertical.sink_rate);
    const double heave = limited(wanted, max_heave);
    if (heave == wanted && std::abs(climb) < max_climb) {
        const double change = heave_trim_gain * limited(too_deep, trimming_depth_error) * dt;
        state.heave_trim = limited(state.heave_trim + change, max_heave_trim);
    }

    const double slope = (climb + heave_relief * heave) / std::max(speed, least_slope_speed);
    const double pitch = smoothstep(speed / (pitching_speed * settings.cruise)) * limited(-slope, settings.max_pitch);
    state.pitch += (pitch - state.pitch) * dt / pitch_lag;
    return heave;
}

/// The error is split into a tilt and a turn about the vertical, so that a long turn does not cut the corner by
/// rolling.
Vector3d Autopilot::hold_attitude(const Inertial& inertial, const Target& target, const Settings& settings, double dt) {
    const double heading = inertial.heading();
    const Vector3d up = inertial.up();
    const double turn_rate = up.dot(inertial.rates);

    const Eigen::AngleAxisd rotation{inertial.attitude.conjugate() * attitude_of(target.roll, state.pitch, heading)};
    const Vector3d tilt = rotation.angle() * rotation.axis();
    const Vector3d righting = stiffness.cwiseProduct(tilt) - damping.cwiseProduct(inertial.rates - turn_rate * up);

    // A bounded error gives a steady rate of turn.
    const double heading_error = std::remainder(target.heading - heading, 2 * pi);
    const double turn = limited(heading_error, settings.max_turn_rate * damping.z() / stiffness.z());
    const double turning = limited(stiffness.z() * turn - damping.z() * turn_rate, max_yaw);

    Vector3d moment = settings.attitude_gain * (righting + turning * turning_effort.cwiseProduct(up));
    moment.z() += slip_gain * state.speed.forward * state.speed.sideways;
    const Vector3d error = tilt + heading_error * up.z() * Vector3d::UnitZ();
    for (int axis = 0; axis < 3; ++axis) {
        double& trim = state.moment_trim[axis];
        if (std::abs(error[axis]) < trimming_angle) {
            trim = limited(trim + settings.attitude_gain * trim_gain[axis] * error[axis] * dt, max_moment_trim);
        }
        moment[axis] = limited(moment[axis] + trim, max_thrust);
    }
    return moment;
}

}  // namespace wrasse::aqua
