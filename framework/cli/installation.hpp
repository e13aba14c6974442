/// Finds what was built or installed beside the program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wrasse::cli {

/// share/wrasse, of the build tree or of the installed tree, wherever it has been moved.
std::filesystem::path shipped_data();

/// `extra`, then WRASSE_PLUGIN_PATH, then the shipped plugins.
std::vector<std::filesystem::path> plugin_places(const std::vector<std::string>& extra);

/// Their names, without ".json".
std::vector<std::string> shipped_graphs();
std::vector<std::string> shipped_sweeps();

/// `name` itself if there is such a file, and otherwise the shipped graph of that name. Throws WrongCall if neither.
std::filesystem::path find_graph(const std::string& name);
std::filesystem::path find_sweep(const std::string& name);

/// The NAME of each wrasse-NAME beside the program.
std::vector<std::string> shipped_tools();

/// Becomes wrasse-NAME, from beside the program or from PATH. Returns only if there is none.
void exec_tool(const std::string& name, char** arguments);

/// What `wrasse NAME --help` prints.
std::string tool_help(const std::string& name);

}  // namespace wrasse::cli
