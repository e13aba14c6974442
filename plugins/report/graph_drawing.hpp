#pragma once

#include <set>
#include <string>
#include <vector>

namespace wrasse::report {

/// One node of a run.
struct GraphNode {
    std::string path;
    std::string type;
    std::size_t calls = 0;
    std::size_t dropped = 0;
    double mean_ms = 0;
    double p99_ms = 0;
    double max_ms = 0;
    double idle_s = 0;
    std::string failure{};
    std::set<std::string> senders{};
};

/// Markup: the nodes as a picture beside a table, with their latency and drops. Senders should come first.
std::string draw_graph(const std::vector<GraphNode>& nodes);

}  // namespace wrasse::report
