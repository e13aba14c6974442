/// What each command does once its arguments are read. Each returns the exit status, or throws.
#pragma once

#include "graph/graph.hpp"
#include "host/catalogue.hpp"
#include "runtime/options.hpp"

#include <csignal>
#include <string>

namespace wrasse::cli {

enum Exit { done = 0, failed = 1, wrong_call = 2 };

/// The signals that end a run in good order.
sigset_t stop_signals();
/// With no folder in `options`, takes a new one under runs/. Every thread must have stop_signals() blocked.
Exit run(Graph graph, RunOptions options);
Exit list_nodes(Catalogue& catalogue);
/// `name` is a node type or a message type.
Exit describe(Catalogue& catalogue, const std::string& name);
Exit draw_graphviz(const Graph& graph);
Exit draw_mermaid(const Graph& graph);
Exit print_schema(Catalogue& catalogue);
/// Refuses the name of a plugin in `catalogue`.
Exit new_project(const Catalogue& catalogue, const std::string& folder);
struct PluginCheck {
    std::string place;               ///< A plugin, or a folder of them
    std::vector<std::string> types;  ///< All, if there are none
    std::vector<std::string> settings;
    double timeout_s = 10;  ///< For each call into the plugin
    bool network = false;
};
Exit check_plugin(const PluginCheck& check);
/// With no `plugins`, of all.
Exit write_reference(Catalogue& catalogue, const std::string& folder, const std::vector<std::string>& plugins);

/// Loads every plugin, with a warning for each that cannot be loaded.
std::vector<NodeType> usable_types(Catalogue& catalogue);

}  // namespace wrasse::cli
