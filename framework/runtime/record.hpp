/// The text of a run's own files.
#pragma once

#include "runtime/statistics.hpp"

#include <string>

namespace wrasse {

/// run.json
std::string run_record(const Graph& graph, const RunOptions& options, const Snapshot& snapshot);

/// metrics.json
std::string metrics_record(const Graph& graph, const Snapshot& snapshot);

}  // namespace wrasse
