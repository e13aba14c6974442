#include "hover_gait.hpp"

#include <Eigen/Core>

#include <cmath>

namespace wrasse::aqua {
namespace {

// Forces are in units of the cruising stroke's thrust, and all else is SI.

/// Surge, heave, roll, pitch and yaw, as in a BodyCommand.
using Effort = Eigen::Matrix<double, 5, 1>;

/// From the shoulder to the blade's centre of pressure.
constexpr double blade_arm = 0.12;
/// Beyond this a flipper's force pitches the body against the wish of its shoulder, and the way back is long.
constexpr double max_offset = 120 * degree;
constexpr double max_sweep_rate = 8;
static_assert(max_sweep_rate <= max_offset_rate);

/// What the water does to a blade at the vehicle's speed. A blade's own motion stirs the water even at rest.
struct Flow {
    double broadside;  ///< The force on a blade held across the flow
    double paddle;     ///< The force across a blade for each rad/s of its sweep

    explicit Flow(double speed)
        : broadside{15 * speed * std::hypot(speed, 0.2)}, paddle{1.3 * std::hypot(speed, 0.3)} {}
};

struct Force {
    double forward, up;
};

/// What a force at a shoulder, with a nose-down moment about it, does to the body.
Effort effort_of(const Shoulder& shoulder, Force force, double moment) {
    constexpr double span = 4 * shoulders[0].y + 2 * shoulders[1].y;
    constexpr double length = 4 * shoulders[0].x;
    return {force.forward / flipper_count, force.up / flipper_count, shoulder.y * force.up / span,
            (moment - shoulder.x * force.up) / length, -shoulder.y * force.forward / span};
}

/// The force that each flipper would give once it had turned.
std::array<Force, flipper_count> posture(const BodyCommand& body, const Flow& flow) {
    std::array<Force, flipper_count> forces{};
    double brake = 0;
    for (std::size_t index = 0; index < flipper_count; ++index) {
        const Shoulder& shoulder = shoulders[index];
        double forward = body.surge - shoulder.side() * body.yaw;
        // Only the corners can brake without upsetting the body, so they take over the middle flipper's share.
        if (forward < 0) forward *= shoulder.end() == 0 ? 0 : 1.5;
        forces[index] = {forward, shoulder.lift_for(body)};
        brake = std::max(brake, -forward);
    }
    // The corners lift against one another. A blade in a flow cannot drag without lifting, and the root is the least
    // lift that goes with this drag; the rest keeps the blades from pointing straight ahead.
    const double for_braking = std::sqrt(std::max(brake * (flow.broadside - brake), 0.0)) + brake / 2;
    // When little else is asked, this keeps a stroke going that roll and pitch can vary without turning a flipper over.
    const double for_idling =
        std::max(0.2 - std::hypot(body.heave, std::max(body.surge, 0.0) + flow.broadside) / 2, 0.0);
    for (std::size_t index = 0; index < flipper_count; ++index) {
        forces[index].up += shoulders[index].twist() * (for_braking + for_idling);
    }
    return forces;
}

/// A way to push: along a flipper by its stroke, or across it by its sweep.
struct Actuator {
    Effort effect;  ///< Of a unit force
    double preferred, low, high;
    double force = 0;
};

Actuator stroke_of(const Shoulder& shoulder, double offset, Force wanted) {
    const Force along{std::cos(offset), std::sin(offset)};
    return {effort_of(shoulder, along, 0), wanted.forward * along.forward + wanted.up * along.up, 0, max_thrust};
}

Actuator sweep_of(const Shoulder& shoulder, double offset, Force wanted, const Flow& flow, double dt) {
    // The flow pushes across the blade with broadside sin(offset). After this turn, that is all the push that is
    // wanted.
    const double forward = wanted.forward + flow.broadside;
    const double turn = std::atan2(wanted.up, forward) - offset;
    // A small demand turns the flipper slowly, so that noise about zero cannot fling it to and fro.
    const double preferred = std::hypot(wanted.up, forward) * std::clamp(turn, -1.0, 1.0);
    // Sharing may slow a flipper that has far to go, but never hold it back: it would stick on the wrong side.
    const double slack = 0.75 * (std::abs(preferred) + std::max(1 - std::abs(turn) / 1.2, 0.0));

    const auto force_to_reach = [&](double stop) {
        return flow.paddle * std::clamp((stop - offset) / dt, -max_sweep_rate, max_sweep_rate);
    };
    const double least = force_to_reach(-max_offset);
    const double most = force_to_reach(max_offset);
    return {effort_of(shoulder, {-std::sin(offset), std::cos(offset)}, blade_arm), preferred,
            std::clamp(preferred - slack, least, most), std::clamp(preferred + slack, least, most)};
}

/// Minimises the weighted square of the effort left unmet, plus the squares of the actuators' departures from their
/// preferred forces, within their bounds, by coordinate descent.
void share(std::array<Actuator, 2 * flipper_count>& actuators, Effort unmet) {
    constexpr int passes = 24;
    const Effort weights{8, 15, 100, 30, 30};
    for (Actuator& actuator : actuators) {
        actuator.force = std::clamp(actuator.preferred, actuator.low, actuator.high);
        unmet -= actuator.force * actuator.effect;
    }
    for (int pass = 0; pass < passes; ++pass) {
        for (Actuator& actuator : actuators) {
            const Effort weighted = weights.cwiseProduct(actuator.effect);
            const double reach = 1 / (weighted.dot(actuator.effect) + 1);
            const double step = reach * (weighted.dot(unmet) + actuator.preferred - actuator.force);
            const double force = std::clamp(actuator.force + step, actuator.low, actuator.high);
            unmet -= (force - actuator.force) * actuator.effect;
            actuator.force = force;
        }
    }
}

}  // namespace

FlipperCommand hover_gait(const BodyCommand& body, const PerFlipper& offset, double dt) {
    const Flow flow{std::max(body.speed, 0.0)};
    const std::array<Force, flipper_count> wanted = posture(body, flow);

    Effort unmet{body.surge, body.heave, body.roll, body.pitch, body.yaw};
    std::array<Actuator, 2 * flipper_count> actuators;
    for (std::size_t index = 0; index < flipper_count; ++index) {
        actuators[2 * index] = stroke_of(shoulders[index], offset[index], wanted[index]);
        actuators[2 * index + 1] = sweep_of(shoulders[index], offset[index], wanted[index], flow, dt);
        unmet -= flow.broadside * std::sin(offset[index]) * actuators[2 * index + 1].effect;
    }
    share(actuators, unmet);

    PerFlipper next_offset, thrust;
    for (std::size_t index = 0; index < flipper_count; ++index) {
        thrust[index] = actuators[2 * index].force;
        next_offset[index] = offset[index] + actuators[2 * index + 1].force / flow.paddle * dt;
    }
    return strokes(next_offset, thrust);
}

}  // namespace wrasse::aqua
