/// The last few keyframes and the points that they saw. The world's z is up, and its unit of length is arbitrary.
#pragma once

#include <Eigen/Core>

#include <deque>
#include <optional>
#include <vector>

namespace wrasse::survey {

struct CameraPose {
    Eigen::Matrix3d axes;  ///< Turns optical axes into the world's
    Eigen::Vector3d place;
};

/// With the nose along x, at the top of the picture.
inline Eigen::Matrix3d looking_down() { return Eigen::Matrix3d{{0, -1, 0}, {-1, 0, 0}, {0, 0, -1}}; }

struct Keyframe {
    std::size_t frame = 0;
    double time = 0;
    CameraPose pose;
    std::optional<Eigen::Matrix3d> sensed_axes;  ///< By the IMU
    double sway = 0;                             ///< Without one: the radians by which it may well be tilted
};

struct Landmark {
    std::size_t first = 0;              ///< The keyframe in which it was chosen
    std::vector<Eigen::Vector3d> rays;  ///< In that keyframe and in each one after it, until it was lost
    double inverse_depth = 0;           ///< Along the first ray
    double expected = 0;                ///< The inverse depth of a level floor

    bool is_seen_in(std::size_t keyframe) const { return keyframe >= first && keyframe < first + rays.size(); }
};

struct Bundle {
    /// Older keyframes, and the first two, stay where they are, and so hold the origin and the unit.
    static constexpr std::size_t adjustable = 5;

    std::deque<Keyframe> keyframes;
    std::vector<Landmark> landmarks;

    Eigen::Vector3d place_of(const Landmark& landmark) const;
    /// In pixels, in the last keyframe that saw it.
    double error_of(const Landmark& landmark, double focal) const;

    /// Bundle adjustment: moves the poses and depths to agree with the rays, the IMU and, weakly, a level floor.
    /// Without an IMU the camera is drawn towards looking straight down.
    void adjust(double focal);

    /// Drops the landmarks that no adjustable keyframe saw, and the keyframes that are then of no use.
    void forget();
};

}  // namespace wrasse::survey
