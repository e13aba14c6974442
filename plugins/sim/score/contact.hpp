#pragma once

#include "camera/mount.hpp"

namespace wrasse::sim {

/// Half the size of a box round the shell and the shoulders. The flippers bend, and do not count.
inline constexpr vec3 half_hull{0.32F, 0.2045F, 0.0625F};

/// Whether a triangle, in the body frame, meets the hull.
bool meets_hull(const Triangle& corners);
/// Whether the hull meets any triangle of the reef, or is under the ground.
bool touches(Reef& reef, const Placing& body);

}  // namespace wrasse::sim
