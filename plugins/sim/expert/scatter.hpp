#pragma once

#include "camera/mount.hpp"

namespace wrasse::sim {

/// A placing near `body` at which the vehicle might have been: up to a metre aside, at a like height over the canopy,
/// and turned and tipped. It is clear of the reef, or else is `body` itself.
///
/// Frames along a track are nearly the same picture, and nearly all from a safe height. Those from such placings cost
/// as much to draw, and teach more.
Placing scattered(Reef& reef, const Placing& body, Dice dice);

}  // namespace wrasse::sim
