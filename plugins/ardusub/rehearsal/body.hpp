#pragma once

#include <wrasse/messages/geometry.hpp>

namespace wrasse::ardusub {

/// What is asked of the thrusters, as shares of their full travel from -1 to 1.
struct Throttle {
    double forward = 0;
    double left = 0;
    double up = 0;
    double yaw = 0;  ///< To the left
};

/// A six-thruster BlueROV2, which is always level. It starts at x = y = 0, heading along x.
class Body {
public:
    struct Sea {
        double surge = 0;  ///< m/s: the amplitude of the water's swaying
        double current = 0;
        double current_heading = 0;
    };

    Body(double depth, const Sea& sea) : sea_{sea}, position_{0, 0, -depth} {}

    void advance(const Throttle& throttle, double dt);

    double depth() const { return -position_.z; }
    /// Over the ground.
    double climb_rate() const { return velocity_.z + flow().z; }
    double heading() const { return heading_; }
    double turn_rate() const { return turn_rate_; }
    Odometry odometry() const;

private:
    Vector3 flow() const;

    Sea sea_;
    double time_ = 0;
    Point position_;
    Vector3 velocity_{};  ///< In the body frame, through the water
    double heading_ = 0;
    double turn_rate_ = 0;
};

}  // namespace wrasse::ardusub
