/// What the robot has no sensor for.
#pragma once

#include <wrasse/message.hpp>

namespace wrasse::aqua {

/// Depth and its rate, by a third-order complementary filter of the gauge and the accelerometer.
struct DepthFilter {
    double depth = 0;
    double sink_rate = 0;
    double bias = 0;  ///< Of the accelerometer
    bool started = false;

    /// `acceleration` is downward, without gravity.
    void update(double gauge, double acceleration, double dt);
};
WRASSE_MESSAGE(DepthFilter, "wrasse_msgs/AquaDepthFilter", "An estimate of depth", depth, sink_rate, bias, started);

/// Speed through the water, from the thrust asked for and the rate of turn. The accelerometer is no help here: it
/// cannot tell swimming from being carried to and fro by the surge.
struct SpeedModel {
    double forward = 0;
    double sideways = 0;

    /// The newtons that would change the speed at `acceleration`.
    double thrust_for(double acceleration, double yaw_rate) const;
    void update(double thrust, double yaw_rate, double dt);
};
WRASSE_MESSAGE(SpeedModel, "wrasse_msgs/AquaSpeedModel", "An estimate of speed", forward, sideways);

}  // namespace wrasse::aqua
