#pragma once

#include <wrasse/message.hpp>

namespace wrasse {

/// What the nodes dds.link_out and dds.link_in carry for the framework, unopened, between the hosts of a graph.
struct Parcel {
    Text channel{};
    Array<std::uint8_t> bytes{};
};
WRASSE_MESSAGE(Parcel, "wrasse_msgs/Parcel", "Bytes on their way between two computers", channel, bytes);

}  // namespace wrasse
