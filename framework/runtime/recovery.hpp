#pragma once

#include "graph/graph.hpp"

namespace wrasse {

/// Decides, by a node's error policy and its record, what follows each of its failures.
class Recovery {
public:
    Recovery(const GraphNode& node, bool is_live) : node_{node}, is_live_{is_live} {}

    /// `can_skip` if there is still a node to give the next message to.
    OnError after_failure(bool can_skip);
    /// How long to wait for the restart: nothing at first, then ever longer while failures follow one another.
    Time back_off(Time now);
    void note_progress() { fruitless_ = 0; }

private:
    const GraphNode& node_;
    bool is_live_;
    int fruitless_ = 0;  ///< Failures since the last message sent
    Time wait_{};
    Time restarted_at_{};
};

}  // namespace wrasse
