/// A pilot that knows the truth, and follows the five guidelines of Manderson et al. (IROS 2018, section IV).
///
/// A network is to imitate it, so it has no memory, favours neither side, and looks only within the forward view.
#pragma once

#include "camera/mount.hpp"

#include <wrasse/messages/steering.hpp>

namespace wrasse::sim {

/// What lies ahead, in a level frame at the camera: x along the heading, y left and z up.
struct Prospect {
    std::vector<vec3> solids;  ///< The points in view, raised to the canopy, or by a margin if they are above it
    /// For each yaw class, how much of the ground that way is reef, from 0 to 1.
    std::array<float, steering_classes> coral{};
    float elevation = 0;  ///< Of the camera's axis, in radians
    float depth = 0;
};

Prospect prospect_from(Reef& reef, const Placing& body);

Steering expert_steering(const Prospect& prospect);

/// From -3 to 3.
int likeliest(const std::array<float, steering_classes>& probabilities);

}  // namespace wrasse::sim
