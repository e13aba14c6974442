#pragma once

#include "graph/outline.hpp"

#include <map>
#include <string>
#include <vector>

namespace wrasse {

struct FlatNode {
    std::string path;
    const OutlineNode* outline;
    ContainmentOptions containment;  ///< With what its subgraphs add
    std::string host;                ///< Its own, or else that of the nearest subgraph around it
    /// Followed through the subgraphs' inputs and outputs, so that each sender is the path of a FlatNode.
    std::vector<Connection> inputs{};
    /// For an input wired to a subgraph's input that nothing feeds, the name of that one, as "PATH.INPUT".
    std::map<std::string, std::string> unfed{};
};

struct FlatOutline {
    std::vector<FlatNode> nodes;
    /// The subgraphs' own inputs and outputs, whose senders must exist even if nothing reads them.
    std::vector<Connection> boundaries;
};

/// The result points into `outline`.
FlatOutline flatten(const Outline& outline, Faults& faults);

}  // namespace wrasse
