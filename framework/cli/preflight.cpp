#include "cli/launch.hpp"
#include "cli/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace wrasse::cli {
namespace {

namespace fs = std::filesystem;

constexpr Time default_trial = std::chrono::seconds{8};
/// Of a node's messages. A few go while libraries warm up.
constexpr double max_dropped_share = 0.25;
constexpr double max_missed_share = 0.05;
constexpr Time shortest_recording = std::chrono::hours{1};

class Checklist {
public:
    void add(bool is_good, std::string_view subject, std::string_view finding) {
        fmt::print("{}  {}: {}\n", is_good ? "ok  " : "FAIL", subject, finding);
        failures += is_good ? 0 : 1;
    }

    std::uint64_t failures = 0;
};

void check_start(Checklist& list, const Graph& graph, const Snapshot& snapshot) {
    std::set<fs::path> plugins;
    for (const GraphNode& node : graph.nodes) plugins.insert(node.type.library->file());
    list.add(true, "graph",
             fmt::format("{} from {}, with no faults", counted(graph.nodes.size(), "node"),
                         counted(plugins.size(), "plugin")));
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const NodeStatistics& statistics = snapshot.nodes[index];
        if (!statistics.failure.empty()) list.add(false, graph.nodes[index].name, statistics.failure);
        if (statistics.skipped > 0)
            list.add(false, graph.nodes[index].name, counted(statistics.skipped, "call") + " failed or skipped");
    }
    if (snapshot.reached_running) list.add(true, "start", "every node started, with its models and files");
}

void check_data(Checklist& list, const GraphNode& node, const NodeStatistics& statistics, Time time) {
    for (std::uint32_t output = 0; node.faces_world() && output < statistics.outputs.size(); ++output) {
        const std::uint64_t sent = statistics.outputs[output].sent;
        // A graph that only records connects nothing.
        const bool is_needed = node.output_connected[output] != 0 ||
                               (!node.is_remote && std::ranges::count(node.output_connected, 1) == 0);
        if (!is_needed && sent == 0) continue;
        list.add(sent > 0, fmt::format("{}.{}", node.name, node.declared().outputs[output].name),
                 sent > 0 ? fmt::format("{:.1f} Hz", static_cast<double>(sent) / to_seconds(time)) : "nothing came");
    }
    if (const auto reasons = statistics.metrics.find("not_ready");
        node.declared().role == WRASSE_SUPERVISOR && reasons != statistics.metrics.end()) {
        list.add(reasons->second == 0, node.name,
                 reasons->second == 0 ? "ready to be armed" : "not ready; its warnings say why");
    }
}

/// Returns whether it keeps up.
bool check_pace(Checklist& list, const GraphNode& node, const NodeStatistics& statistics) {
    std::uint64_t overflowed = 0;
    for (const InputCounts& input : statistics.inputs) overflowed = std::max(overflowed, input.overflowed);
    const std::uint64_t lost = overflowed + statistics.missed_ticks;
    const double share =
        static_cast<double>(lost) / static_cast<double>(std::max<std::uint64_t>(1, lost + statistics.calls));
    if (share <= (node.is_control() ? max_missed_share : max_dropped_share)) return true;
    list.add(false, node.name,
             fmt::format("falls behind, and misses {:.0f}% of its calls, which take {:.1f} ms; give it fewer or "
                         "smaller images, or more cores",
                         100 * share, 1e3 * to_seconds(statistics.latency.mean())));
    return false;
}

void check_disk(Checklist& list, const RecordingState& recording, const fs::path& folder, Time time) {
    if (recording.dropped > 0 || !recording.failure.empty()) return list.add(false, "disk", describe(recording));
    const auto available = static_cast<double>(fs::space(folder).available);
    const double rate = static_cast<double>(recording.bytes) / to_seconds(time);
    const Time room = from_seconds(available / rate);
    list.add(room >= shortest_recording, "disk",
             fmt::format("{:.1f} GB free, which at {:.1f} GB an hour holds {} of recording", available / 1e9,
                         rate * 3600 / 1e9, spell_duration(room)));
}

}  // namespace

Exit preflight(Graph graph, RunOptions options, const Site& site) {
    for (GraphNode& node : graph.nodes) {
        const auto param = hosting::index_of(hosting::params(node.declared()), "preflight");
        if (node.is_critical() && param && node.declared().params[*param].kind == WRASSE_FLAG)
            node.params[*param] = true;
    }
    const bool keeps_folder = !options.folder.empty();
    options.clock = Clock::live;
    options.records = true;
    if (options.duration == forever) options.duration = default_trial;
    Terminal terminal{options, "preflight"};
    // It has no control socket, so nothing can arm it.
    Launch launch{std::move(graph), options, site};
    Run& run = launch.run;
    const Snapshot snapshot = terminal.execute(run);

    Checklist list;
    check_start(list, run.graph(), snapshot);
    if (snapshot.status == Snapshot::Status::interrupted) list.add(false, "trial", "it was stopped before its end");
    if (snapshot.reached_running) {
        const std::vector<GraphNode>& nodes = run.graph().nodes;
        const Time time = std::min(snapshot.graph_time, run.options().duration);
        bool keeps_up = true;
        for (std::size_t index = 0; index < nodes.size(); ++index)
            check_data(list, nodes[index], snapshot.nodes[index], time);
        for (std::size_t index = 0; index < nodes.size(); ++index)
            keeps_up &= check_pace(list, nodes[index], snapshot.nodes[index]);
        if (keeps_up) list.add(true, "pace", fmt::format("every node kept up for {}", spell_duration(time)));
        check_disk(list, *snapshot.recording, terminal.folder(), time);
    }
    fmt::print("{}\n", list.failures == 0 ? "Ready." : "Not ready: " + counted(list.failures, "failed check") + '.');
    if (!keeps_folder) fs::remove_all(terminal.folder());
    return terminal.close(snapshot, list.failures == 0 ? done : failed);
}

}  // namespace wrasse::cli
