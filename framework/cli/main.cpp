#include "cli/arguments.hpp"
#include "cli/complete.hpp"
#include "cli/console.hpp"
#include "cli/installation.hpp"
#include "cli/terminal.hpp"
#include "isolation/child.hpp"
#include "runtime/run_folder.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

namespace wrasse::cli {
namespace {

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

Exit dispatch(const CLI::App& chosen, const Arguments& arguments) {
    const std::string& command = chosen.get_name();
    if (command == "ctl") return ctl(ctl_order(chosen, arguments));
    if (command == "run" || command == "replay" || command == "sweep") block_stop_signals();
    const std::vector<std::filesystem::path> places = plugin_places(arguments.plugin_paths);
    Catalogue catalogue{places};
    for (const std::string& problem : catalogue.problems()) complain("warning: " + problem);
    if (command == "sweep") return run_sweep(arguments.sweep, arguments.plugin_paths, catalogue);
    if (command == "schema") return print_schema(catalogue);
    if (command == "new") return new_project(catalogue, arguments.place);
    if (command == "reference") return write_reference(catalogue, arguments.place, arguments.plugins);
    if (command == "check-plugin") return check_plugin(arguments.check);
    if (command == "nodes") return arguments.type.empty() ? list_nodes(catalogue) : describe(catalogue, arguments.type);

    RunOptions options = run_options(arguments);
    if (command == "replay") return replay_recording(arguments.place, arguments.overrides, std::move(options), places);
    Graph graph = resolve(find_graph(arguments.graph), arguments.overrides, catalogue);
    options.records |= graph.wants_recording && !arguments.declines_recording;
    if (arguments.is_preflight) return preflight(std::move(graph), std::move(options), {places, arguments.host});
    if (command == "run") return run(std::move(graph), std::move(options), {places, arguments.host});
    for (const std::string& note : graph.notes) complain("note: " + note);
    if (command == "draw") return arguments.format == "mermaid" ? draw_mermaid(graph) : draw_graphviz(graph);
    fmt::print("{}: no faults in its {}\n", arguments.graph, counted(graph.nodes.size(), "node"));
    return done;
}

Exit main(int argc, char** argv) {
    if (argc == 3 && argv[1] == isolation::child_command) {
        isolation::serve_host();
        return done;
    }
    CLI::App app{"Runs a robot's perception and control as a graph of plugins.", "wrasse"};
    Arguments arguments;
    arguments.overrides.shipped_graphs = shipped_data() / "graphs";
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
    if (!app.get_subcommands().empty()) return dispatch(*app.get_subcommands().front(), arguments);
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
        cli::complain(fmt::format("{}\n{}", wrong.what(), cli::counted(wrong.faults.size(), "fault")));
        return cli::wrong_call;
    } catch (const std::exception& error) {
        cli::complain(fmt::format("error: {}", error.what()));
        return dynamic_cast<const WrongCall*>(&error) != nullptr ? cli::wrong_call : cli::failed;
    }
}
