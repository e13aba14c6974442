#pragma once

#include <wrasse/messages/geometry.hpp>
#include <wrasse/messages/words.hpp>
#include <wrasse/node.hpp>

#include <vector>

namespace wrasse::common {

/// A pinhole camera that looks along the body's -z axis at a level sea floor.
struct DownwardCamera {
    double field_of_view;  ///< Across the image's width, in radians.
    double yaw;            ///< Of the image's top edge, to the left of the body's x axis, in radians.
    double altitude;       ///< Above the floor, in metres.

    struct Places {
        std::vector<float> x, y;
    };

    /// Where the words lie in the world, from `origin`. Rays that pass near or above the horizon stop at five times the
    /// altitude.
    Places project(const Words& words, const Pose& pose, const Point& origin) const;
};

/// Whether its position is on the Earth, and its quaternion can be normalised.
bool is_usable(const Pose& pose);

/// The parameters by which a node is told of its camera.
struct DownwardCameraParams {
    Param<double> altitude, field_of_view, yaw;

    explicit DownwardCameraParams(Node* node)
        : altitude{node, "altitude_m", 2.0, between(1e-3, 1e4), "With a pose: height above the sea floor"},
          field_of_view{node, "field_of_view_rad", 1.87, between(0.01, 3), "With a pose: across the image"},
          yaw{node, "camera_yaw_rad", 0.0, between(-6.3, 6.3),
              "With a pose: direction of the image's top edge, to the left of forward"} {}
    DownwardCamera operator*() const { return {*field_of_view, *yaw, *altitude}; }
};

}  // namespace wrasse::common
