/// A resolved graph is a graph file with nothing left open: its nodes stand flat under their paths, each with the
/// values of its defaults and the hash of its plugin. Recordings hold one, and live changes are checked against one.
#pragma once

#include "graph/graph.hpp"
#include "graph/json.hpp"

namespace wrasse {

/// An input as a graph file has it.
Json write_edge(const Graph& graph, const wrasse_input& input, const Edge& edge);

/// The member of "nodes" for `node`, which has taken the place and the edges of the graph's own node `seat`.
Json write_resolved(const Graph& graph, const GraphNode& seat, const GraphNode& node);

Json write_resolved(const Graph& graph);

}  // namespace wrasse
