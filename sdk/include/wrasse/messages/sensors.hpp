/// What a vehicle senses of itself. The frames are those of geometry.hpp.
#pragma once

#include <wrasse/messages/geometry.hpp>

namespace wrasse {

struct Imu {
    Header header{};
    Quaternion orientation{};  ///< Turns body vectors into world vectors
    std::array<double, 9> orientation_covariance{};
    Vector3 angular_velocity{};  ///< In the body frame
    std::array<double, 9> angular_velocity_covariance{};
    Vector3 linear_acceleration{};  ///< Specific force in the body frame: z reads +9.81 when level and at rest
    std::array<double, 9> linear_acceleration_covariance{};
};
WRASSE_MESSAGE(Imu, "sensor_msgs/Imu", "Attitude, rates of turn and acceleration", header, orientation,
               orientation_covariance, angular_velocity, angular_velocity_covariance, linear_acceleration,
               linear_acceleration_covariance);

struct Depth {
    double depth = 0;
};
WRASSE_MESSAGE(Depth, "wrasse_msgs/Depth", "Metres below the surface", depth);

/// As in ROS 2 Jazzy.
struct Range {
    Header header{};
    std::uint8_t radiation_type = 0;  ///< 0 is sound, and 1 is light
    float field_of_view = 0;
    float min_range = 0;
    float max_range = 0;
    float range = 0;     ///< Metres; +infinity when nothing is within range, and -infinity when something is too near
    float variance = 0;  ///< 0 when unknown
};
WRASSE_MESSAGE(Range, "sensor_msgs/Range", "The distance to the nearest thing in a beam", header, radiation_type,
               field_of_view, min_range, max_range, range, variance);

}  // namespace wrasse
