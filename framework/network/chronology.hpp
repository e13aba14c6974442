#pragma once

#include "network/wire.hpp"

#include <map>
#include <optional>

namespace wrasse::network {

/// Puts other hosts' times on this host's clock. It never makes an observation younger than it is, and it gives one
/// observation one time however it travels, so that inputs still match. Not thread-safe.
class Chronology {
public:
    explicit Chronology(std::uint64_t incarnation) : incarnation_{incarnation} {}

    Heartbeat heartbeat(Time now) const;
    void hear(const Heartbeat& heartbeat, Time now);
    void forget(std::uint64_t incarnation) { peers_.erase(incarnation); }

    /// Of a message that this host sends.
    Origin origin_of(Time time) const;
    /// Nothing until a heartbeat of ours has come back from its sender.
    std::optional<Time> time_of(const Envelope& envelope, Time now);

private:
    struct Peer {
        Echo echo{};
        std::optional<Time> offset{};  ///< Our clock less theirs is at least this
    };

    std::uint64_t incarnation_;
    std::map<std::uint64_t, Peer> peers_;
    std::map<Origin, Time> times_;
    std::map<Time, Origin> origins_;
};

}  // namespace wrasse::network
