/// The parcels that cross, each packed and unpacked side by side: a commission first, then events, and an outcome in
/// answer to each.
#pragma once

#include "isolation/parcel.hpp"

#include <wrasse/hosting/instance.hpp>

#include <string>
#include <vector>

namespace wrasse::isolation {

/// Which node the child is to make.
struct Commission {
    std::string plugin;
    std::string sha256;
    std::string type;
    hosting::Placement placement;
};

void pack(Packer& parcel, const Commission& commission);
Commission unpack_commission(Unpacker parcel);

/// The host's side of a node's events.
class EventSender {
public:
    explicit EventSender(const wrasse_node_type& type) : type_{type}, latest_(type.input_count) {}

    void pack(Packer& parcel, const wrasse_event& event, std::span<const hosting::Packet> packets);

private:
    const wrasse_node_type& type_;
    std::vector<hosting::Packet>
        latest_;  ///< What the child has of each latest-value input, which need not cross again
};

/// The child's side. It owns all that an event points to, since the tray may be used again before the event ends.
class EventReceiver {
public:
    explicit EventReceiver(const wrasse_node_type& type)
        : type_{type}, packets_(type.input_count), messages_(type.input_count), latest_(type.input_count) {}

    const wrasse_event& unpack(Unpacker parcel);
    /// The event's messages, if the host too has them as packets.
    std::span<const hosting::Packet> packets() const { return std::span{packets_}.first(host_packets_); }
    /// Lets go of the event's messages and state.
    void release();

private:
    const wrasse_node_type& type_;
    wrasse_event event_{};
    wrasse_value value_{};
    std::string text_;
    std::vector<double> reals_;
    std::vector<std::byte> state_;
    std::vector<hosting::Packet> packets_;
    std::size_t host_packets_ = 0;
    std::vector<wrasse_message> messages_;
    std::vector<hosting::Packet> latest_;
};

struct Outcome {
    wrasse_status status = WRASSE_OK;
    wrasse_pace pace = WRASSE_COMPUTED;
    hosting::Effects effects{};
};

/// A message that the node passes on unchanged, one of `inputs`, does not cross again.
void pack(Packer& parcel, const Outcome& outcome, std::span<const wrasse_output> outputs,
          std::span<const hosting::Packet> inputs);
/// Trusts nothing, and throws std::runtime_error at what cannot be right.
Outcome unpack_outcome(Unpacker parcel, std::span<const wrasse_output> outputs,
                       std::span<const hosting::Packet> inputs);

}  // namespace wrasse::isolation
