#include "graph/supervision.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace wrasse {
namespace {

bool is_supervisor(const GraphNode& node) { return node.declared().role == WRASSE_SUPERVISOR; }

/// The types that a supervisor both reads and sends: the commands that it stands in the way of.
std::set<std::string_view> guarded_types(const Graph& graph) {
    std::set<std::string_view> guarded;
    for (const GraphNode& node : graph.nodes) {
        if (!is_supervisor(node)) continue;
        for (const wrasse_output& output : hosting::outputs(node.declared())) {
            for (const wrasse_input& input : hosting::inputs(node.declared())) {
                if (std::string_view{input.type->name} == output.type->name) guarded.insert(output.type->name);
            }
        }
    }
    return guarded;
}

/// The actuator, and every node whose messages reach it with no supervisor between.
std::set<std::size_t> chain_of(const Graph& graph, std::size_t actuator) {
    std::set<std::size_t> chain{actuator};
    for (std::vector<std::size_t> open{actuator}; !open.empty();) {
        const GraphNode& node = graph.nodes[open.back()];
        open.pop_back();
        for (const std::optional<Edge>& edge : node.inputs) {
            if (edge && !is_supervisor(graph.nodes[edge->node]) && chain.insert(edge->node).second)
                open.push_back(edge->node);
        }
    }
    return chain;
}

/// Those of the chain that a supervisor's messages reach, other than by way of the vehicle's own sensors.
std::set<std::size_t> supervised(const Graph& graph, const std::set<std::size_t>& chain, std::size_t actuator) {
    std::set<std::size_t> reached;
    const auto is_supervised = [&](const std::optional<Edge>& edge) {
        return edge &&
               (is_supervisor(graph.nodes[edge->node]) || (edge->node != actuator && reached.contains(edge->node)));
    };
    for (bool spreads = true; spreads;) {
        spreads = false;
        for (const std::size_t member : chain) {
            if (std::ranges::any_of(graph.nodes[member].inputs, is_supervised))
                spreads |= reached.insert(member).second;
        }
    }
    return reached;
}

}  // namespace

std::optional<std::string> find_bypass(const Graph& graph, std::size_t actuator) {
    const std::set<std::size_t> chain = chain_of(graph, actuator);
    const std::set<std::size_t> reached = supervised(graph, chain, actuator);
    const std::set<std::string_view> guarded = guarded_types(graph);
    for (const std::size_t member : chain) {
        const GraphNode& reader = graph.nodes[member];
        for (std::size_t input = 0; input < reader.inputs.size(); ++input) {
            const std::optional<Edge>& edge = reader.inputs[input];
            if (!edge || is_supervisor(graph.nodes[edge->node]) || (edge->node == actuator && member != actuator))
                continue;
            const wrasse_input& port = reader.declared().inputs[input];
            if (edge->node != actuator && reached.contains(edge->node) && !guarded.contains(port.type->name)) continue;
            return fmt::format("{} reaches {}.{}", graph.sender(*edge), reader.path, port.name);
        }
    }
    return std::nullopt;
}

}  // namespace wrasse
