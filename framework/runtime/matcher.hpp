#pragma once

#include <wrasse/hosting/packet.hpp>

#include <cstdint>
#include <deque>
#include <vector>

namespace wrasse {

/// Joins several streams, each in order of time, into sets with one message of the same time from each.
class Matcher {
public:
    /// A stream holds `capacity` messages at most while they wait for partners.
    Matcher(std::size_t streams, Time tolerance, std::size_t capacity)
        : streams_(streams), tolerance_{tolerance}, capacity_{capacity} {}

    /// Returns the set that this message completes, in the streams' order, or else nothing.
    std::vector<hosting::Packet> offer(std::size_t stream, hosting::Packet packet);
    /// Gives up on everything that is waiting.
    void clear();

    bool has_waiting(std::size_t stream) const { return !streams_[stream].waiting.empty(); }
    std::uint64_t dropped(std::size_t stream) const { return streams_[stream].dropped; }
    /// True just when a whole capacity of this stream's messages has gone by with no set.
    bool has_just_starved(std::size_t stream) const { return streams_[stream].since_set == capacity_; }

private:
    struct Stream {
        std::deque<hosting::Packet> waiting;
        std::uint64_t dropped = 0;
        std::uint64_t since_set = 0;

        void drop_oldest();
    };

    std::vector<Stream> streams_;
    Time tolerance_;
    std::size_t capacity_;
};

}  // namespace wrasse
