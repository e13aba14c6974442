#pragma once

#include "graph/graph.hpp"

namespace wrasse {

/// Gives `performer`, a node of the type of `node`, the ports of `seat`, matching them by name.
std::unique_ptr<Performer> adapt_ports(std::unique_ptr<Performer> performer, const GraphNode& node,
                                       const GraphNode& seat);

}  // namespace wrasse
