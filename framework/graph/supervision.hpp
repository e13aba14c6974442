#pragma once

#include "graph/graph.hpp"

namespace wrasse {

/// How the actuator with this index could be commanded around a supervisor, if it could.
std::optional<std::string> find_bypass(const Graph& graph, std::size_t actuator);

}  // namespace wrasse
