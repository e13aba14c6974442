#include "run_sections.hpp"

#include "graph_drawing.hpp"
#include "markup.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace wrasse::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t most_unfolded = 20;

GraphNode read_node(const std::string& path, const Json& record) {
    const Json latency = record.value("latency_ms", Json::object());
    GraphNode node{.path = path,
                   .type = record.value("type", ""),
                   .calls = record.value("calls", std::size_t{0}),
                   .mean_ms = latency.value("mean", 0.0),
                   .p99_ms = latency.value("p99", 0.0),
                   .max_ms = latency.value("max", 0.0),
                   .idle_s = record.value("idle_s", 0.0),
                   .failure = record.value("failure", "")};
    for (const Json& input : record.value("in", Json::object())) {
        const std::string from = input.value("from", "");
        node.senders.insert(from.substr(0, from.rfind('.')));
        node.dropped += input.value("dropped", std::size_t{0});
    }
    return node;
}

/// Each node after those that send to it, except round a loop.
std::vector<GraphNode> in_flow_order(const Json& records) {
    std::vector<GraphNode> nodes;
    std::set<std::string> seen;
    const auto visit = [&](const auto& self, const std::string& path) -> void {
        if (!records.contains(path) || !seen.insert(path).second) return;
        GraphNode node = read_node(path, records[path]);
        for (const std::string& sender : node.senders) self(self, sender);
        nodes.push_back(std::move(node));
    };
    for (const auto& entry : records.items()) visit(visit, entry.key());
    return nodes;
}

std::vector<std::string> notices_in(const Json& record, std::string_view level) {
    std::vector<std::string> notices;
    for (const Json& notice : record.value("notices", Json::array())) {
        if (notice.value("level", "") != level) continue;
        notices.push_back(fmt::format("{} {}: {}", clock_text(notice.value("time_s", 0.0)), notice.value("node", ""),
                                      notice.value("text", "")));
    }
    return notices;
}

/// What a reader must know before trusting the rest of the page.
std::string alerts(const Json& record, const std::vector<GraphNode>& nodes, std::size_t warnings, std::size_t events) {
    std::string text;
    if (const std::string cause = record.value("recording", Json::object()).value("failure", ""); !cause.empty()) {
        text += fmt::format("<b>The recording stopped:</b> {}<br>", escape(cause));
    }
    for (const GraphNode& node : nodes) {
        if (!node.failure.empty())
            text += fmt::format("<b>{} failed:</b> {}<br>", escape(node.path), escape(node.failure));
    }
    if (record.value("status", "") == "interrupted") text += "The run was stopped by hand or by a signal. ";
    if (events > 0) text += "Nodes were changed, or failed and went on; the end of this page lists each time. ";
    if (warnings > 0) {
        text += fmt::format("The run gave {}, listed at the end of this page.", counted(warnings, "warning"));
    }
    return text.empty() ? "" : fmt::format(R"(<p class="notice">{}</p>)", text);
}

std::string simulation_notice(const std::vector<GraphNode>& nodes, std::uint64_t seed) {
    if (std::ranges::none_of(nodes, [](const GraphNode& node) { return node.type.starts_with("sim."); })) return "";
    return fmt::format(R"(<p class="notice calm"><b>This dive was simulated,</b> with seed {}. )"
                       "Nothing on this page was seen or measured in real water.</p>",
                       seed);
}

std::string notice_list(std::string_view heading, const std::vector<std::string>& notices) {
    if (notices.empty()) return "";
    std::string html = fmt::format(R"(<h3>{}</h3><ul class="warnings">)", heading);
    for (std::size_t index = 0; index < notices.size(); ++index) {
        if (index == most_unfolded) {
            html +=
                fmt::format(R"(</ul><details><summary>{} more</summary><ul class="warnings">)", notices.size() - index);
        }
        html += "<li>" + escape(notices[index]);
    }
    return html + (notices.size() > most_unfolded ? "</ul></details>" : "</ul>");
}

}  // namespace

std::vector<Section> with_run_sections(std::vector<Section> sections, std::string_view run_record) {
    const Json record = Json::parse(run_record);
    const std::vector<GraphNode> nodes = in_flow_order(record.value("nodes", Json::object()));
    if (nodes.empty()) return sections;
    const std::vector<std::string> warnings = notices_in(record, "warning");
    const std::vector<std::string> events = notices_in(record, "event");
    const auto seed = record.value("seed", std::uint64_t{0});
    sections.push_back(
        {Place::alerts, "", alerts(record, nodes, warnings.size(), events.size()) + simulation_notice(nodes, seed)});
    sections.push_back(
        {Place::run, "How the software ran",
         fmt::format("<p>Each box is one step, with the mean time that it took and the messages that were dropped "
                     "before it could read them. Wrasse {} began this run at {}, on the {} clock with seed {}.</p>{}{}",
                     escape(record.value("wrasse", "")), escape(record.value("began", "")),
                     escape(record.value("clock", "")), seed, draw_graph(nodes),
                     notice_list("Changes and recoveries", events) + notice_list("Warnings", warnings))});
    return sections;
}

}  // namespace wrasse::report
