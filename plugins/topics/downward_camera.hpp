#pragma once

#include <array>
#include <span>

namespace wrasse::topics {

/// A pinhole camera that looks along the body's -z axis at a level sea floor.
struct DownwardCamera {
    double field_of_view;  ///< Across the image's width, in radians.
    double yaw;            ///< Of the image's top edge, to the left of the body's x axis, in radians.
    double altitude;       ///< Above the floor, in metres.

    /// Turns pixel positions, in place, into the world's x and y. `attitude` is a quaternion (x, y, z, w) of any length
    /// but 0, from body to world. Rays that pass near or above the horizon stop at five times the altitude.
    void project(std::array<double, 2> position, std::array<double, 4> attitude, std::array<double, 2> image_size,
                 std::span<float> x, std::span<float> y) const;
};

}  // namespace wrasse::topics
