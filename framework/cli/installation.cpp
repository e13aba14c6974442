#include "cli/installation.hpp"

#include "graph/fault.hpp"
#include "runtime/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace wrasse::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view tool_prefix = "wrasse-";

fs::path prefix() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

/// Sorted; none if the folder is missing.
std::vector<fs::path> files_in(const fs::path& folder) {
    std::error_code missing;
    std::vector<fs::path> files{fs::directory_iterator{folder, missing}, {}};
    std::ranges::sort(files);
    return files;
}

}  // namespace

fs::path shipped_data() { return prefix() / "share/wrasse"; }

std::vector<fs::path> plugin_places(const std::vector<std::string>& extra) {
    std::vector<fs::path> places{extra.begin(), extra.end()};
    const char* variable = std::getenv("WRASSE_PLUGIN_PATH");
    std::istringstream listed{variable != nullptr ? variable : ""};
    for (std::string place; std::getline(listed, place, ':');) {
        if (!place.empty()) places.emplace_back(place);
    }
    if (const fs::path shipped = prefix() / "lib/wrasse"; fs::exists(shipped)) places.push_back(shipped);
    return places;
}

fs::path find_graph(const std::string& name) {
    std::error_code unreadable;
    const fs::file_status status = fs::status(name, unreadable);
    if (name.find('/') != std::string::npos || (fs::exists(status) && !fs::is_directory(status))) return name;

    std::vector<std::string> shipped;
    for (const fs::path& file : files_in(shipped_data() / "graphs")) {
        if (file.extension() != ".json") continue;
        if (file.filename() == name || file.stem() == name) return fs::canonical(file);
        shipped.push_back(file.stem());
    }
    throw WrongCall{fmt::format("'{}' is neither a file nor a shipped graph{}", name, suggestion(name, shipped))};
}

std::vector<std::string> shipped_tools() {
    std::vector<std::string> tools;
    for (const fs::path& file : files_in(prefix() / "bin")) {
        const std::string name = file.filename();
        if (name.starts_with(tool_prefix)) tools.push_back(name.substr(tool_prefix.size()));
    }
    return tools;
}

void exec_tool(const std::string& name, char** arguments) {
    std::string program = std::string{tool_prefix} + name;
    char* const given = std::exchange(arguments[0], program.data());
    execv((prefix() / "bin" / program).c_str(), arguments);
    execvp(program.c_str(), arguments);
    arguments[0] = given;
}

}  // namespace wrasse::cli
