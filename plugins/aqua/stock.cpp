#include "stock.hpp"

namespace wrasse::aqua {

BodyCommand stock_autopilot(const Situation& situation, double depth_gain) {
    if (!situation.inertial || !situation.depth || !situation.target) return {};
    const Target& target = *situation.target;
    const double pitch =
        target.hold_depth ? std::clamp(depth_gain * (target.depth - *situation.depth), -pi / 4, pi / 4) : target.pitch;
    const Eigen::AngleAxisd turn{situation.inertial->attitude.conjugate() *
                                 attitude_of(target.roll, pitch, target.heading)};
    const Eigen::Vector3d gains{0.17, 0.45, 0.75};
    const Eigen::Vector3d effort = gains.cwiseProduct(turn.angle() * turn.axis()).cwiseMax(-1).cwiseMin(1);
    return {.surge = situation.v, .roll = effort.x(), .pitch = effort.y(), .yaw = effort.z()};
}

FlipperCommand stock_gait(const BodyCommand& body, const PerFlipper& offset, double dt) {
    PerFlipper next_offset, thrust;
    for (std::size_t index = 0; index < flipper_count; ++index) {
        const double up = std::clamp(shoulders[index].lift_for(body), -max_thrust, max_thrust);
        const double forward = std::clamp(body.surge - shoulders[index].side() * body.yaw, 0.0, 1.0);
        const double target = std::atan2(up, forward);
        next_offset[index] = slewed(offset[index], target, dt);
        const double fade = std::max(1 - std::abs(target - next_offset[index]) / (pi / 4), 0.0);
        thrust[index] = fade * std::min(std::hypot(up, forward), max_thrust);
    }
    return strokes(next_offset, thrust);
}

}  // namespace wrasse::aqua
