#pragma once

#include "runtime/station.hpp"

#include <deque>
#include <vector>

namespace wrasse {

/// Keeps each station's horizon on the stepped clock: the earliest time at which it may still send.
///
/// A horizon is the least of the station's own next event and its senders' horizons plus their edges' delays. Around a
/// loop that definition is circular, and passing bounds from node to node would creep forward one delay at a time. So
/// each loop is solved whole, as shortest paths from its members' own events.
class Horizons {
public:
    explicit Horizons(std::deque<Station>& stations);

    /// Call after anything has changed at `changed`. Calls `moved` for each follower of a horizon that moves.
    template <class Moved>
    void update(const Station& changed, const Moved& moved) {
        pending_.assign(1, changed.index());
        for (std::size_t next = 0; next < pending_.size(); ++next) {
            solve(loop_of_[pending_[next]]);
            for (const Station* advanced : advanced_) {
                for (Station* follower : advanced->followers()) {
                    moved(*follower);
                    if (loop_of_[follower->index()] != loop_of_[advanced->index()])
                        pending_.push_back(follower->index());
                }
            }
        }
    }

private:
    /// Leaves the stations whose horizons moved in `advanced_`.
    void solve(std::size_t loop);

    std::vector<std::vector<Station*>> loops_;  ///< A station in no loop is a loop of one
    std::vector<std::size_t> loop_of_;
    std::vector<std::size_t> pending_;
    std::vector<Time> before_;
    std::vector<const Station*> advanced_;
};

}  // namespace wrasse
