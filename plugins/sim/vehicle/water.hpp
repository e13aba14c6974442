#pragma once

#include <Eigen/Core>

#include <array>
#include <cstdint>

namespace wrasse::sim {

struct SeaState {
    double surge = 0;  ///< m/s: the amplitude of the one sine wave that has the same RMS as the irregular surge
    double vertical_share =
        0;  ///< The height of the water's orbits over their length: 0 on the bottom, 1 in deep water
    Eigen::Vector2d current = Eigen::Vector2d::Zero();
};

/// The motion of the water in the world frame. Swell is far longer than the vehicle, so it is the same everywhere.
class Water {
public:
    /// The seed chooses the swell's direction, and the periods and phases of its waves.
    Water(const SeaState& sea, std::uint64_t seed);

    struct Flow {
        Eigen::Vector3d velocity;
        Eigen::Vector3d acceleration;
    };
    Flow at(double time) const;

private:
    struct Wave {
        double frequency;  ///< rad/s
        double phase;
        Eigen::Vector3d along;
        Eigen::Vector3d up;
    };

    std::array<Wave, 4> waves_;
    Eigen::Vector3d current_;
};

}  // namespace wrasse::sim
