/// One host's share of a graph.
#pragma once

#include "runtime/tap.hpp"

namespace wrasse::network {

/// The messages that have come for a remote node's stand-in to send. Any thread may use it.
struct Mailbox {
    std::mutex mutex;
    std::deque<std::pair<std::uint32_t, hosting::Packet>> messages;
    std::uint64_t lost = 0;
};

struct Share {
    /// Throws WrongCall if the graph has no such host.
    Share(const Graph& whole, std::string host_name, std::uint64_t seed);

    std::string host;
    Graph graph;             ///< With a stand-in for each node of another host
    std::uint64_t plan = 0;  ///< A hash of the seed, the nodes, their hosts, and the edges with their types
    std::vector<Port> exports;
    std::map<Port, std::shared_ptr<Mailbox>> imports;
};

}  // namespace wrasse::network
