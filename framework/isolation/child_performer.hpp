/// Runs a node in a process of its own, so that its crash, hang or leak is not the run's.
#pragma once

#include "host/library.hpp"
#include "host/performer.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>

namespace wrasse {

struct Confinement {
    std::filesystem::path program = "/proc/self/exe";  ///< The wrasse executable
    /// For each message, timer and idle slice. A source that waits for the world may do so for ever, but must ask
    /// whether the run is stopping this often. Other events get ten times as long, and a minute at least.
    Time deadline = std::chrono::seconds{5};
    std::uint64_t memory_bytes = 0;  ///< Resident; 0 for no limit
};

/// Throws std::runtime_error with the cause if the node cannot be made. Any thread may call it, and may then end.
///
/// A child that dies between events fails the next one. `surroundings` is also used between events, by a thread of the
/// performer's own. Destroying the performer waits for the node's destructor, for two seconds at most.
std::unique_ptr<Performer> perform_in_child(const NodeType& type, hosting::Placement placement,
                                            hosting::Surroundings& surroundings, const Confinement& confinement);

}  // namespace wrasse
