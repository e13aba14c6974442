/// A node as the runtime sees it, wherever it really runs.
#pragma once

#include <wrasse/hosting/instance.hpp>

#include <memory>

namespace wrasse {

/// Calls never overlap, but may come from different threads.
class Performer {
public:
    virtual ~Performer() = default;

    /// As hosting::Instance::dispatch().
    virtual wrasse_status dispatch(const wrasse_event& event, std::span<const hosting::Packet> packets) = 0;
    /// The same object for as long as the performer lives.
    virtual hosting::Effects& effects() = 0;
    virtual wrasse_pace pace() = 0;
    /// Whether the node went with its last failure, as with a crash, so that no event can reach it.
    virtual bool is_lost() const { return false; }

    /// An event with no inputs.
    wrasse_status signal(wrasse_event_kind kind, Time time, std::span<const std::byte> state = {});
    /// `value` must have passed hosting::accept().
    wrasse_status set(std::uint32_t param, const hosting::Setting& value, Time time);
};

/// Makes the node in this process. Throws std::runtime_error with its own cause if it cannot be made.
std::unique_ptr<Performer> perform_here(const wrasse_node_type& type, hosting::Placement placement,
                                        hosting::Surroundings& surroundings);

}  // namespace wrasse
