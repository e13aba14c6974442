/// The controller and gait that come with the robot, to compare with.
#pragma once

#include "flippers.hpp"
#include "situation.hpp"

namespace wrasse::aqua {

/// Proportional control of attitude, and of depth through pitch. `depth_gain` is in radians a metre.
BodyCommand stock_autopilot(const Situation& situation, double depth_gain);

/// Each flipper turns at full speed to point along its own demand, and cannot push backward.
FlipperCommand stock_gait(const BodyCommand& body, const PerFlipper& offset, double dt);

}  // namespace wrasse::aqua
