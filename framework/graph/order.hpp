#pragma once

#include <cstddef>
#include <vector>

namespace wrasse {

/// The strongly connected components of a directed graph, given each vertex's predecessors. A component comes after
/// those that feed it and lists its vertices in ascending order.
std::vector<std::vector<std::size_t>> components(const std::vector<std::vector<std::size_t>>& predecessors);

}  // namespace wrasse
