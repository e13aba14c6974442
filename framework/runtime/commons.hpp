#pragma once

#include "runtime/deed.hpp"
#include "runtime/journal.hpp"

#include <atomic>
#include <chrono>

namespace wrasse {

Clock choose_clock(const Graph& graph, const RunOptions& options);

/// What all the nodes of a run share. Any thread may use it.
struct Commons {
    Commons(Graph resolved, RunOptions chosen);

    /// The machine's monotonic clock, from the end of start-up; zero until then.
    Time wall() const { return std::max(Time{}, Time{std::chrono::steady_clock::now() - origin.load()}); }

    const Graph graph;
    const RunOptions options;
    const Clock clock;
    const unsigned threads;
    Journal journal;
    std::function<std::string()> record;
    std::atomic<std::chrono::steady_clock::time_point> origin = std::chrono::steady_clock::time_point::max();
    std::atomic<bool> halting = false;
    /// Under the scheduler's lock: no deed still to come is due before this.
    std::function<Time()> settled;
    std::vector<Audience*> audience;  ///< Guarded by the scheduler's lock
};

}  // namespace wrasse
