#include "cli/arguments.hpp"

#include "cli/installation.hpp"
#include "graph/duration.hpp"
#include "runtime/run_folder.hpp"
#include "sweep/design.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <charconv>

namespace wrasse::cli {
namespace {

constexpr unsigned max_threads = 256;

/// CLI11 would take -1, and read 010 as 8.
std::uint64_t parse_seed(const std::string& text) {
    std::uint64_t seed = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
    if (error == std::errc{} && *end == '\0') return seed;
    throw WrongCall{fmt::format("--seed {}: expected a whole number from 0 to {}", text, UINT64_MAX)};
}

void declare_ctl(CLI::App& ctl, Arguments& arguments) {
    Order& order = arguments.order;
    ctl.add_option("--run", order.run, "The run's folder, if several graphs are running")->type_name("DIR");
    ctl.require_subcommand(1);
    const auto command = [&](const char* name, const char* doc) {
        return ctl.add_subcommand(name, doc)->fallthrough();
    };
    command("status", "Show each node's calls, latency and drops")
        ->add_flag("--json", order.wants_json, "As run.json, with metrics");
    command("set", "Change an adjustable parameter")->add_option("change", order.words, "NODE.PARAM=VALUE")->required();
    CLI::App* swap = command("swap", "Let another type, or a rebuilt plugin, take over a node");
    swap->add_option("change", order.words, "NODE=TYPE, or NODE alone for its rebuilt plugin")->required();
    swap->add_option("--set", order.sets, "Set a parameter of the new node")
        ->type_name("PARAM=VALUE")
        ->allow_extra_args(false);
    swap->add_option("--plugin-path", order.plugin_paths, "Where to look for the type first")
        ->check(CLI::ExistingPath.description(""))
        ->type_name("DIR")
        ->allow_extra_args(false);
    swap->add_flag("--fresh", order.is_fresh, "Hand over no state");
    CLI::App* arm = command("arm", "Let the vehicle move");
    arm->add_option("--after", arguments.arming_delay, "Not before this delay, such as 30s")->type_name("DURATION");
    arm->add_option("--at-depth", order.at_depth, "Not before it is this deep")->type_name("METRES");
    command("disarm", "Stop the vehicle, and keep the graph running");
    command("stop", "End the run in good order, and wait for its files");
}

void declare_sweep(CLI::App& command, SweepCall& call) {
    command.add_option("sweep", call.file, "A sweep file, or the name of a shipped one");
    command.add_option("--out", call.out, "A folder for the results, new or to go on with; by default runs/sweep-NAME")
        ->type_name("DIR");
    command.add_flag("--check", call.only_checks, "List every fault and count the runs, without making any");
    command.add_option("--jobs", call.jobs, "Runs at a time; by default one for each core")
        ->check(CLI::Range(1U, max_threads).description(""))
        ->type_name("N");
    command.add_option("--input", call.inputs, "Footage, in place of the file's inputs")->type_name("PATH");
    command.add_option("--set", call.sets, "Set a parameter in every run")
        ->type_name("NODE.PARAM=VALUE")
        ->allow_extra_args(false);
    command.add_option("--seeds", call.seeds, "This many seeds, beginning with the file's")
        ->check(CLI::Range(std::size_t{1}, sweep::max_runs).description(""))
        ->type_name("N");
    command.add_option("--for", call.duration, "End each run after this much graph time")->type_name("DURATION");
    command.add_option("--timeout", call.timeout, "A run that takes longer fails; by default the file's, or 1h")
        ->type_name("DURATION");
    command.add_flag("--update", call.updates, "After a change, go on with only the runs that still fit");
    command.add_option("--shard", call.shard, "Make only the Ith of N shares of the runs, counted from 1")
        ->type_name("I/N");
    command.add_option("--merge", call.merged, "Gather the shards' folders into --out, or else into the first")
        ->type_name("DIR");
}

}  // namespace

Time duration_of(std::string_view option, const std::string& text) {
    if (const std::optional<Time> duration = parse_duration(text)) return *duration;
    throw WrongCall{fmt::format("{} {}: expected {}", option, text, duration_requirement)};
}

Order ctl_order(const CLI::App& ctl, const Arguments& arguments) {
    Order order = arguments.order;
    order.command = ctl.get_subcommands().front()->get_name();
    if (!arguments.arming_delay.empty()) order.after = duration_of("--after", arguments.arming_delay);
    return order;
}

RunOptions run_options(const Arguments& arguments) {
    RunOptions options{.folder = arguments.out,
                       .seed = parse_seed(arguments.seed),
                       .threads = arguments.threads,
                       .records = arguments.records,
                       .traces = arguments.traces};
    if (!arguments.duration.empty()) options.duration = duration_of("--for", arguments.duration);
    if (!arguments.clock.empty()) options.clock = arguments.clock == "live" ? Clock::live : Clock::stepped;
    if (!arguments.host.empty() && options.clock == Clock::stepped)
        throw WrongCall{"several hosts can run only on the live clock"};
    if (!arguments.host.empty()) options.clock = Clock::live;
    return options;
}

void declare(CLI::App& app, Arguments& arguments) {
    const auto command = [&](const char* name, const char* doc) {
        CLI::App* added = app.add_subcommand(name, doc);
        added->add_option("--plugin-path", arguments.plugin_paths, "Another folder of plugins; also WRASSE_PLUGIN_PATH")
            ->check(CLI::ExistingPath.description(""))
            ->type_name("DIR")
            ->allow_extra_args(false);
        return added;
    };
    const auto overriding_command = [&](const char* name, const char* doc) {
        CLI::App* added = command(name, doc);
        added->add_option("--set", arguments.overrides.sets, "Set a parameter")
            ->type_name("NODE.PARAM=VALUE")
            ->allow_extra_args(false);
        added->add_option("--swap", arguments.overrides.swaps, "Give a node another type, or a graph file")
            ->type_name("NODE=TYPE")
            ->allow_extra_args(false);
        return added;
    };
    const auto graph_command = [&](const char* name, const char* doc) {
        CLI::App* added = overriding_command(name, doc);
        added->add_option("graph", arguments.graph, "A graph file, or the name of a shipped graph")->required();
        added->add_option("--isolate", arguments.overrides.isolated, "Run a node in a process of its own")
            ->type_name("NODE")
            ->allow_extra_args(false);
        return added;
    };
    const auto with_folder = [&](CLI::App* added) {
        added->add_option("--out", arguments.out, "A new or empty folder for the results; by default one under runs/")
            ->type_name("DIR");
        return added;
    };

    CLI::App* run = with_folder(graph_command("run", "Run a graph"));
    run->add_option("--seed", arguments.seed, "Seeds every node; 0 by default")->type_name("N");
    run->add_option("--threads", arguments.threads, "The thread budget; by default one for each core")
        ->check(CLI::Range(1U, max_threads).description(""))
        ->type_name("N");
    run->add_option("--for", arguments.duration, "End after this much graph time, such as 90s")->type_name("DURATION");
    run->add_option("--clock", arguments.clock, "By default live with a camera or stream, and otherwise stepped")
        ->check(CLI::IsMember({"live", "stepped"}));
    CLI::Option* record =
        run->add_flag("--record", arguments.records, "Write dive.mcap, as a vehicle's graph does by default");
    run->add_flag("--no-record", arguments.declines_recording, "Write no dive.mcap")->excludes(record);
    run->add_option("--host", arguments.host, "Run only this computer's share of the graph, live")->type_name("NAME");
    run->add_flag("--trace", arguments.traces, "Write trace.json, for Perfetto");
    run->add_flag("--preflight", arguments.is_preflight, "Try the graph for a few seconds, and move nothing");
    with_folder(overriding_command("replay", "Reproduce a recorded run, or with --set or --swap try a change on it"))
        ->add_option("recording", arguments.place, "The run's folder, or its dive.mcap")
        ->required();
    declare_sweep(*command("sweep", "Compare variants of a graph over inputs and seeds"), arguments.sweep);
    declare_ctl(*app.add_subcommand("ctl", "Inspect, change, arm or stop a running graph"), arguments);
    graph_command("check", "List every fault in a graph, without running it");
    command("nodes", "List the node types, or describe one")
        ->add_option("type", arguments.type, "A node or message type");
    graph_command("draw", "Print a picture of a graph")
        ->add_option("--format", arguments.format, "graphviz by default")
        ->check(CLI::IsMember({"graphviz", "mermaid"}));
    command("schema", "Print a JSON Schema of graph files, for editors");
    command("new", "Write a plugin project, with a node, a test and a graph")
        ->add_option("name", arguments.place, "Its folder, which also names the plugin")
        ->required();
    CLI::App* trial =
        app.add_subcommand("check-plugin", "Try a plugin's nodes for crashes, leaks and unrepeatable results");
    trial->add_option("file", arguments.check.place, "A plugin, or its build folder")
        ->required()
        ->check(CLI::ExistingPath.description(""));
    trial->add_option("--node", arguments.check.types, "Try only this node type")
        ->type_name("TYPE")
        ->allow_extra_args(false);
    trial->add_option("--set", arguments.check.settings, "Set a parameter of each node that has it, or of one type")
        ->type_name("[TYPE.]PARAM=VALUE")
        ->allow_extra_args(false);
    trial->add_option("--timeout", arguments.check.timeout_s, "A longer call counts as a hang; 10 by default")
        ->check(CLI::Range(0.1, 3600.0).description(""))
        ->type_name("SECONDS");
    trial->add_flag("--network", arguments.check.network,
                    "Let the nodes open sockets; only with no vehicle within reach");
    CLI::App* reference = command("reference", "Write Markdown pages on the node and message types");
    reference->add_option("folder", arguments.place, "Where the pages go")->required();
    reference->add_option("plugins", arguments.plugins, "By default all");

    app.set_version_flag("--version", "wrasse " WRASSE_VERSION);
    app.require_subcommand(0, 1);
    if (const auto tools = shipped_tools(); !tools.empty()) {
        app.footer(fmt::format("Tools, each with its own --help: {}", fmt::join(tools, ", ")));
        for (CLI::App* each : app.get_subcommands({})) each->footer("");
    }
}

}  // namespace wrasse::cli
