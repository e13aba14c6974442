/// What each command does once its arguments are read. Each returns the exit status, or throws.
#pragma once

#include "graph/resolve.hpp"
#include "host/catalogue.hpp"
#include "runtime/options.hpp"

#include <string>

namespace wrasse::cli {

enum Exit { done = 0, failed = 1, wrong_call = 2 };

/// This computer.
struct Site {
    std::vector<std::filesystem::path> plugin_places;
    std::string host;  ///< Its name in the graph; empty to run every node here
};

/// With no folder in `options`, these three take a new one under runs/. block_stop_signals() must come first.
Exit run(Graph graph, RunOptions options, const Site& site);
/// Runs the graph for a few seconds, disarmed, and judges whether it is fit to dive.
Exit preflight(Graph graph, RunOptions options, const Site& site);
/// Exactly, or with `overrides` in open loop.
Exit replay_recording(const std::filesystem::path& place, const Overrides& overrides, RunOptions options,
                      const std::vector<std::filesystem::path>& plugin_places);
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
