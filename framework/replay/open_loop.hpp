/// Runs changed nodes on what the rest of a recorded graph sent.
#pragma once

#include "replay/recording.hpp"
#include "runtime/run.hpp"

namespace wrasse::replay {

/// Leaves running the overridden nodes of `changed`, all that they feed, and the observers. Every
/// other node is played from the recording, as is any that faces the world or is a simulator: nothing that the change
/// commands moves the vehicle. Throws WrongCall if the change is to such a node. `recording` must outlive the graph.
Graph open_loop(const Recording& recording, const Graph& recorded, Graph changed);

/// Repeats the recorded changes of the running nodes' parameters, such as arming, unless the user has set them.
void repeat_settings(const Recording& recording, const Graph& recorded, Run& run);

}  // namespace wrasse::replay
