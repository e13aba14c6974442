/// Positions and motions, in metres and radians. The body frame is x forward, y left, z up; the world's z is up too.
#pragma once

#include <wrasse/messages/header.hpp>

namespace wrasse {

struct Point {
    double x = 0, y = 0, z = 0;
};
WRASSE_MESSAGE(Point, "geometry_msgs/Point", "A position", x, y, z);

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

}  // namespace wrasse
