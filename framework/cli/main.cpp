#include "cli/commands.hpp"
#include "cli/complete.hpp"
#include "cli/console.hpp"
#include "cli/installation.hpp"
#include "graph/resolve.hpp"
#include "isolation/child.hpp"
#include "runtime/run.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <charconv>

namespace wrasse::cli {
namespace {

constexpr unsigned max_threads = 256;

struct Arguments {
    std::string graph;
    Overrides overrides;
    std::vector<std::string> plugin_paths;
    std::string out;
    std::string seed = "0";
    unsigned threads = 0;
    std::string duration;
    std::string clock;
    std::string type;
    std::string format = "graphviz";
    std::string place;
    std::vector<std::string> plugins;
    PluginCheck check;
};

Time parse_duration(const std::string& text) {
    const std::map<std::string, double> units{{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    double number = 0;
    const char* rest = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    const auto unit = units.find(CLI::detail::to_lower(CLI::detail::trim_copy(rest)));
    const double seconds = unit == units.end() ? 0 : number * unit->second;
    if (seconds >= 1e-9 && seconds <= 1e8) return from_seconds(seconds);
    throw WrongCall{fmt::format("--for {}: expected a duration above zero, such as 500ms, 90s, 5min or 1.5h", text)};
}

/// CLI11 would take -1, and read 010 as 8.
std::uint64_t parse_seed(const std::string& text) {
    std::uint64_t seed = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
    if (error == std::errc{} && *end == '\0') return seed;
    throw WrongCall{fmt::format("--seed {}: expected a whole number from 0 to {}", text, UINT64_MAX)};
}

RunOptions run_options(const Arguments& arguments) {
    RunOptions options{.folder = arguments.out, .seed = parse_seed(arguments.seed), .threads = arguments.threads};
    if (!arguments.duration.empty()) options.duration = parse_duration(arguments.duration);
    if (!arguments.clock.empty()) options.clock = arguments.clock == "live" ? Clock::live : Clock::stepped;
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
    const auto graph_command = [&](const char* name, const char* doc) {
        CLI::App* added = command(name, doc);
        added->add_option("graph", arguments.graph, "A graph file, or the name of a shipped graph")->required();
        added->add_option("--set", arguments.overrides.sets, "Set a parameter")
            ->type_name("NODE.PARAM=VALUE")
            ->allow_extra_args(false);
        added->add_option("--swap", arguments.overrides.swaps, "Give a node another type, or a graph file")
            ->type_name("NODE=TYPE")
            ->allow_extra_args(false);
        return added;
    };

    CLI::App* run = graph_command("run", "Run a graph");
    run->add_option("--out", arguments.out, "A new or empty folder for the results; by default one under runs/")
        ->type_name("DIR");
    run->add_option("--seed", arguments.seed, "Seeds every node; 0 by default")->type_name("N");
    run->add_option("--threads", arguments.threads, "The thread budget; by default one for each core")
        ->check(CLI::Range(1U, max_threads).description(""))
        ->type_name("N");
    run->add_option("--for", arguments.duration, "End after this much graph time, such as 90s")->type_name("DURATION");
    run->add_option("--clock", arguments.clock, "By default live with a camera or stream, and otherwise stepped")
        ->check(CLI::IsMember({"live", "stepped"}));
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

/// Returns only if `argv[1]` is a command or an option.
void forward_to_tool(CLI::App& app, char** argv) {
    const std::string word = argv[1];
    std::vector<std::string> known = shipped_tools();
    for (const CLI::App* command : app.get_subcommands({})) {
        if (word.starts_with('-') || word == command->get_name()) return;
        known.push_back(command->get_name());
    }
    exec_tool(word, argv + 1);
    throw WrongCall{fmt::format("unknown command '{}'{}", word, suggestion(word, known))};
}

Exit dispatch(const std::string& command, const Arguments& arguments) {
    if (command == "run") {
        // Before a plugin can start a thread, which would inherit the mask. From here on they wait for run().
        const sigset_t signals = stop_signals();
        pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    }
    Catalogue catalogue{plugin_places(arguments.plugin_paths)};
    for (const std::string& problem : catalogue.problems()) complain("warning: " + problem);
    if (command == "schema") return print_schema(catalogue);
    if (command == "new") return new_project(catalogue, arguments.place);
    if (command == "reference") return write_reference(catalogue, arguments.place, arguments.plugins);
    if (command == "check-plugin") return check_plugin(arguments.check);
    if (command == "nodes") return arguments.type.empty() ? list_nodes(catalogue) : describe(catalogue, arguments.type);

    RunOptions options = run_options(arguments);
    Graph graph = resolve(find_graph(arguments.graph), arguments.overrides, catalogue);
    if (command == "run") return run(std::move(graph), std::move(options));
    for (const std::string& note : graph.notes) complain("note: " + note);
    if (command == "draw") return arguments.format == "mermaid" ? draw_mermaid(graph) : draw_graphviz(graph);
    fmt::print("{}: no faults in its {} node{}\n", arguments.graph, graph.nodes.size(),
               graph.nodes.size() == 1 ? "" : "s");
    return done;
}

Exit main(int argc, char** argv) {
    if (argc == 3 && argv[1] == isolation::child_command) {
        isolation::serve_host();
        return done;
    }
    CLI::App app{"Runs a robot's perception and control as a graph of plugins.", "wrasse"};
    Arguments arguments;
    declare(app, arguments);
    if (argc > 1 && std::string_view{argv[1]} == "complete") {
        for (const std::string& word : completions(app, {argv + 2, argv + argc})) fmt::print("{}\n", word);
        return done;
    }
    if (argc > 1) forward_to_tool(app, argv);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? done : wrong_call;
    }
    if (!app.get_subcommands().empty()) return dispatch(app.get_subcommands().front()->get_name(), arguments);
    complain(app.help());
    return wrong_call;
}

}  // namespace
}  // namespace wrasse::cli

int main(int argc, char** argv) {
    using namespace wrasse;
    try {
        return cli::main(argc, argv);
    } catch (const WrongGraph& wrong) {
        cli::complain(fmt::format("{}\n{} fault{}", wrong.what(), wrong.count, wrong.count == 1 ? "" : "s"));
        return cli::wrong_call;
    } catch (const std::exception& error) {
        cli::complain(fmt::format("error: {}", error.what()));
        return dynamic_cast<const WrongCall*>(&error) != nullptr ? cli::wrong_call : cli::failed;
    }
}
