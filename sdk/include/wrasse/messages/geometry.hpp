/// Positions and motions, in metres and radians. The body frame is x forward, y left, z up; the world's z is up too.
#pragma once

#include <wrasse/messages/header.hpp>

namespace wrasse {

struct Point {
    double x = 0, y = 0, z = 0;
};
WRASSE_MESSAGE(Point, "geometry_msgs/Point", "A position", x, y, z);

struct Vector3 {
    double x = 0, y = 0, z = 0;
};
WRASSE_MESSAGE(Vector3, "geometry_msgs/Vector3", "A direction and a size", x, y, z);

struct Quaternion {
    double x = 0, y = 0, z = 0, w = 1;
};
WRASSE_MESSAGE(Quaternion, "geometry_msgs/Quaternion", "A rotation", x, y, z, w);

struct Pose {
    Point position{};
    Quaternion orientation{};  ///< Turns body vectors into world vectors
};
WRASSE_MESSAGE(Pose, "geometry_msgs/Pose", "A position and an attitude", position, orientation);

struct PoseStamped {
    Header header{};
    Pose pose{};
};
WRASSE_MESSAGE(PoseStamped, "geometry_msgs/PoseStamped", "The body's pose in the world", header, pose);

struct Twist {
    Vector3 linear{};
    Vector3 angular{};
};
WRASSE_MESSAGE(Twist, "geometry_msgs/Twist", "A velocity and a rate of turn", linear, angular);

struct PoseWithCovariance {
    Pose pose{};
    std::array<double, 36> covariance{};
};
WRASSE_MESSAGE(PoseWithCovariance, "geometry_msgs/PoseWithCovariance", "An uncertain pose", pose, covariance);

struct TwistWithCovariance {
    Twist twist{};
    std::array<double, 36> covariance{};
};
WRASSE_MESSAGE(TwistWithCovariance, "geometry_msgs/TwistWithCovariance", "An uncertain twist", twist, covariance);

struct Odometry {
    Header header{};
    Text child_frame_id{};
    PoseWithCovariance pose{};    ///< In the world, where z = 0 is the surface
    TwistWithCovariance twist{};  ///< In the body frame, through the water
};
WRASSE_MESSAGE(Odometry, "nav_msgs/Odometry", "The body's pose and motion", header, child_frame_id, pose, twist);

}  // namespace wrasse
