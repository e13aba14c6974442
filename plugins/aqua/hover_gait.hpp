#pragma once

#include "flippers.hpp"

namespace wrasse::aqua {

/// The strokes that give `body` over the next `dt` seconds (above 0), from flippers now at `offset`.
///
/// Each flipper heads for the posture that points its force the way that the command asks. On the way there it cannot
/// give that force, and its sweep paddles the water, so least squares shares the command out again among the six
/// strokes and six sweeps as they stand. Roll weighs most.
FlipperCommand hover_gait(const BodyCommand& body, const PerFlipper& offset, double dt);

}  // namespace wrasse::aqua
