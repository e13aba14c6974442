/// What a run says of itself.
#pragma once

#include "graph/json.hpp"
#include "runtime/statistics.hpp"

namespace wrasse {

Json run_json(const Graph& graph, const RunOptions& options, const Snapshot& snapshot);

Json metrics_json(const Graph& graph, const Snapshot& snapshot);

}  // namespace wrasse
