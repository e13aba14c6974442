#include "runtime/run_json.hpp"

#include "graph/resolved.hpp"
#include "host/declarations.hpp"

#include <fmt/chrono.h>

#include <cmath>

namespace wrasse {
namespace {

constexpr int record_version = 1;

double milliseconds(Time time) { return std::chrono::duration<double, std::milli>{time}.count(); }

Json describe_input(const Graph& graph, const wrasse_input& input, const Edge& edge, const InputCounts& counts) {
    Json json = write_edge(graph, input, edge);
    json.update({{"received", counts.received},
                 {"dropped", counts.dropped()},
                 {"overflowed", counts.overflowed},
                 {"unmatched", counts.unmatched},
                 {"unread", counts.unread},
                 {"stale", counts.stale}});
    return json;
}

Json describe_node(const Graph& graph, const GraphNode& node, const NodeStatistics& statistics) {
    const wrasse_node_type& type = node.declared();
    const GraphNode& present = *statistics.node;
    Json json{{"type", present.type.name}, {"role", role_name(type)}, {"plugin", present.type.library->file()},
              {"params", Json::object()},  {"in", Json::object()},    {"out", Json::object()}};
    for (std::size_t index = 0; index < present.params.size(); ++index) {
        json["params"][present.declared().params[index].name] = to_json(present.params[index]);
    }
    for (std::size_t index = 0; index < type.input_count; ++index) {
        if (!node.inputs[index]) continue;
        const wrasse_input& input = type.inputs[index];
        json["in"][input.name] = describe_input(graph, input, *node.inputs[index], statistics.inputs[index]);
    }
    for (std::size_t index = 0; index < type.output_count; ++index) {
        const OutputCounts& counts = statistics.outputs[index];
        json["out"][type.outputs[index].name] = {
            {"type", type.outputs[index].type->name}, {"sent", counts.sent}, {"retimed", counts.retimed}};
    }
    if (node.match_tolerance > Time{}) json["match_tolerance_s"] = to_seconds(node.match_tolerance);
    if (node.containment.isolate) json["isolate"] = true;
    if (node.stand_in) json[node.is_remote ? "remote" : "played"] = true;
    if (!node.host.empty()) json["host"] = node.host;
    const Histogram& latency = statistics.latency;
    json.update({{"calls", statistics.calls},
                 {"latency_ms",
                  {{"mean", milliseconds(latency.mean())},
                   {"p50", milliseconds(latency.quantile(0.5))},
                   {"p99", milliseconds(latency.quantile(0.99))},
                   {"max", milliseconds(latency.max())}}},
                 {"idle_slices", statistics.idle_slices},
                 {"idle_s", to_seconds(statistics.idle_time)},
                 {"missed_ticks", statistics.missed_ticks},
                 {"skipped", statistics.skipped},
                 {"restarts", statistics.restarts}});
    if (!statistics.failure.empty()) json["failure"] = statistics.failure;
    return json;
}

}  // namespace

Json run_json(const Graph& graph, const RunOptions& options, const Snapshot& snapshot) {
    constexpr std::array statuses{"running", "finished", "interrupted", "failed"};

    Json::object_t nodes;
    Json plugins = Json::object();
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const GraphNode& node = graph.nodes[index];
        nodes.emplace_back(node.path, describe_node(graph, node, snapshot.nodes[index]));
        const NodeType& type = snapshot.nodes[index].node->type;
        plugins[type.library->file()] = {{"version", type.declared->version}, {"sha256", type.library->sha256()}};
    }
    Json notices = Json::array();
    for (const Notice& notice : snapshot.notices) {
        notices.push_back({{"time_s", to_seconds(notice.time)},
                           {"level", name(notice.level)},
                           {"node", notice.node},
                           {"text", notice.text}});
    }
    Json json{{"version", record_version},
              {"wrasse", WRASSE_VERSION},
              {"graph", graph.file},
              {"status", statuses.at(static_cast<std::size_t>(snapshot.status))},
              {"began", fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(snapshot.began)))},
              {"seed", options.seed},
              {"clock", name(snapshot.clock)},
              {"threads", snapshot.threads},
              {"for_s", options.duration == forever ? Json{} : Json(to_seconds(options.duration))},
              {"graph_time_s", to_seconds(snapshot.graph_time)},
              {"wall_time_s", to_seconds(snapshot.wall_time)},
              {"nodes", std::move(nodes)},
              {"plugins", std::move(plugins)},
              {"notices", std::move(notices)}};
    if (const auto& recording = snapshot.recording) {
        json["recording"] = {
            {"messages", recording->messages}, {"dropped", recording->dropped}, {"bytes", recording->bytes}};
        if (!recording->failure.empty()) json["recording"]["failure"] = recording->failure;
    }
    return json;
}

Json metrics_json(const Graph& graph, const Snapshot& snapshot) {
    Json::object_t metrics;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        for (const auto& [name, value] : snapshot.nodes[index].metrics) {
            if (!std::isfinite(value)) continue;  // JSON has no such number.
            const bool is_count = value == std::floor(value) && std::abs(value) < 0x1p53;
            metrics.emplace_back(graph.nodes[index].name + '.' + name,
                                 is_count ? Json(static_cast<std::int64_t>(value)) : Json(value));
        }
    }
    return metrics;
}

}  // namespace wrasse
