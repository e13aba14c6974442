#pragma once

#include "graph/graph.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace wrasse {

enum class Clock { live, stepped };

inline const char* name(Clock clock) { return clock == Clock::live ? "live" : "stepped"; }

/// Something for the user to read.
struct Notice {
    /// An event is a change to a running node, or a failure that the run outlives.
    enum class Level { note, event, warning, error };

    Level level;
    std::string node;  ///< Its path; empty for the run itself
    Time time;
    std::string text;
};

inline const char* name(Notice::Level level) {
    return std::array{"note", "event", "warning", "error"}.at(static_cast<std::size_t>(level));
}

/// Sees each event just after its node has, on the same thread, with what the node did.
using Witness = std::function<void(const GraphNode&, const wrasse_event&, const hosting::Effects&)>;

struct RunOptions {
    std::filesystem::path folder;  ///< Must be new or empty
    std::uint64_t seed = 0;
    unsigned threads = 0;                            ///< 0 for one on each core
    Time duration = forever;                         ///< In graph time
    std::optional<Clock> clock{};                    ///< By default live if any node is, and otherwise stepped
    std::function<void(const Notice&)> on_notice{};  ///< Called from any thread, but by one at a time
    Witness witness{};
    bool records = false;                              ///< Into dive.mcap
    bool traces = false;                               ///< Into trace.json
    std::filesystem::path program = "/proc/self/exe";  ///< The wrasse that isolated nodes run in
};

}  // namespace wrasse
