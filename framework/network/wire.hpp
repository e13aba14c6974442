/// What the hosts of a graph say to one another. Each run of a host is an incarnation, with a random number and a clock
/// of its own.
#pragma once

#include <wrasse/message.hpp>

namespace wrasse::network {

/// Names an observation on every host: by the incarnation that first gave it a time, and that time.
struct Origin {
    std::uint64_t incarnation = 0;
    std::int64_t time = 0;

    auto operator<=>(const Origin&) const = default;
};
WRASSE_MESSAGE(Origin, "wrasse_msgs/Origin", "An observation, on whichever host", incarnation, time);

struct Envelope {
    std::uint64_t incarnation = 0;
    std::uint64_t sequence = 0;  ///< On its channel
    std::int64_t time = 0;       ///< Of the observation, on the sender's clock
    Origin origin{};
    Array<std::uint8_t> message{};  ///< Encoded
};
WRASSE_MESSAGE(Envelope, "wrasse_msgs/Envelope", "A message for another host", incarnation, sequence, time, origin,
               message);

struct Echo {
    std::uint64_t incarnation = 0;
    std::int64_t said = 0;   ///< The time in its last heartbeat
    std::int64_t heard = 0;  ///< When that came, on the clock of the host that echoes it
};
WRASSE_MESSAGE(Echo, "wrasse_msgs/Echo", "Another host's heartbeat, as it was heard", incarnation, said, heard);

struct Heartbeat {
    std::uint64_t plan = 0;  ///< A hash of all that the hosts must agree on
    std::uint64_t incarnation = 0;
    std::int64_t now = 0;
    Array<Echo> echoes{};
};
WRASSE_MESSAGE(Heartbeat, "wrasse_msgs/Heartbeat", "A host's sign of life, and its clock", plan, incarnation, now,
               echoes);

}  // namespace wrasse::network
