#include "graph/resolved.hpp"

#include "graph/outline.hpp"

namespace wrasse {

Json write_edge(const Graph& graph, const wrasse_input& input, const Edge& edge) {
    Json json{{"from", graph.sender(edge)}};
    if (edge.queue) json["queue"] = *edge.queue;
    if (input.kind != WRASSE_LATEST) {
        json["policy"] = overflow_names.at(static_cast<std::size_t>(edge.overflow));
    } else if (edge.max_age != forever) {
        json["max_age_s"] = to_seconds(edge.max_age);
    }
    if (edge.feedback) json.update({{"feedback", true}, {"delay_s", to_seconds(edge.delay)}});
    return json;
}

Json write_resolved(const Graph& graph, const GraphNode& seat, const GraphNode& node) {
    if (seat.original) return write_resolved(graph, *seat.original, *seat.original);
    Json json{{"type", node.type.name}, {"sha256", node.type.library->sha256()}};
    for (std::size_t index = 0; index < node.params.size(); ++index) {
        json[node.given[index] ? "params" : "defaults"][node.declared().params[index].name] =
            to_json(node.params[index]);
    }
    for (std::size_t index = 0; index < seat.inputs.size(); ++index) {
        const wrasse_input& input = seat.declared().inputs[index];
        if (seat.inputs[index]) json["in"][input.name] = write_edge(graph, input, *seat.inputs[index]);
    }
    if (seat.match_tolerance > Time{}) json["match_tolerance_s"] = to_seconds(seat.match_tolerance);
    if (seat.is_remote) json["remote"] = true;
    if (!seat.is_recorded) json["record"] = false;
    const Containment& containment = seat.containment;
    json["on_error"] = on_error_names.at(static_cast<std::size_t>(containment.on_error));
    if (containment.isolate) {
        json.update({{"isolate", true},
                     {"deadline_s", to_seconds(containment.deadline)},
                     {"memory_mb", containment.memory_bytes / megabyte}});
    }
    return json;
}

Json write_resolved(const Graph& graph) {
    Json::object_t nodes;
    for (const GraphNode& node : graph.nodes) nodes.emplace_back(node.path, write_resolved(graph, node, node));
    return {{"version", graph_version}, {"nodes", std::move(nodes)}};
}

}  // namespace wrasse
