/// How recordings, traces and monitors learn what a run does.
#pragma once

#include "graph/graph.hpp"

#include <chrono>
#include <memory>
#include <vector>

namespace wrasse {

/// Beside the kinds of wrasse_event: a new node takes over, after a swap or a failure.
enum Succession : std::uint32_t { fresh_succession = 100, succession_with_state };

/// By the method of wrasse::Node that it calls.
inline const char* deed_name(std::uint32_t kind) {
    constexpr std::array names{"adjusted", "check", "start", "restore", "produce",
                               "process",  "tick",  "idle",  "save",    "stop"};
    return kind < names.size() ? names.at(kind) : "take over";
}

/// One call to a node, as it went.
struct Deed {
    std::size_t seat = 0;                     ///< The index of the graph's own node, whose ports those below are
    std::shared_ptr<const GraphNode> node{};  ///< What stands there now
    std::uint32_t kind = 0;                   ///< A wrasse_event_kind or a Succession
    std::uint32_t param = 0;
    wrasse_status status = WRASSE_OK;
    bool is_lost = false;  ///< Whether the node's process died
    bool was_stopping = false;
    Time time{};  ///< The event's; for a succession, that of the new node's start
    Time now{};   ///< What the node's clock said
    Time due{};   ///< When its messages reached their readers; `forever` as the stepped clock runs out
    std::chrono::steady_clock::time_point began{};
    Time cost{};
    std::vector<hosting::Packet> inputs{};
    std::vector<std::pair<std::uint32_t, hosting::Packet>> sent{};
};

class Audience {
public:
    /// Comes under the scheduler's lock, and before any deed that reads these messages. On the live clock it must not
    /// wait for anything.
    virtual void hear(const Deed& deed) = 0;

protected:
    ~Audience() = default;
};

}  // namespace wrasse
