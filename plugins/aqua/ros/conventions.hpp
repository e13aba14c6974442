/// Between the robot's signs and units and ours, in both directions: the driver takes one, and the emulator the other.
#pragma once

#include "aquacore.hpp"

#include <wrasse/messages/control.hpp>
#include <wrasse/messages/sensors.hpp>

namespace wrasse::aqua {

aquacore::Command to_ros(const BodyCommand& body);
BodyCommand from_ros(const aquacore::Command& command);

aquacore::PeriodicLegCommand to_ros(const FlipperCommand& flippers);
FlipperCommand from_ros(const aquacore::PeriodicLegCommand& legs);

msg::Imu to_ros(const Imu& imu);
Imu from_ros(const msg::Imu& imu);

/// A state holds a pose's attitude and depth.
aquacore::StateMsg to_ros(const Pose& pose);
Pose from_ros(const aquacore::StateMsg& state);

/// By the wall clock, which unlike ros::Time::now() needs no master.
msg::Header header_now();

}  // namespace wrasse::aqua
