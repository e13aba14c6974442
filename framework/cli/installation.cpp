#include "cli/installation.hpp"

#include "graph/fault.hpp"
#include "runtime/run_folder.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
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

std::vector<std::string> documents_in(const fs::path& folder) {
    std::vector<std::string> names;
    for (const fs::path& file : files_in(folder)) {
        if (file.extension() == ".json") names.push_back(file.stem());
    }
    return names;
}

fs::path find_document(const std::string& name, const fs::path& folder, std::string_view noun) {
    std::error_code unreadable;
    const fs::file_status status = fs::status(name, unreadable);
    if (name.find('/') != std::string::npos || (fs::exists(status) && !fs::is_directory(status))) return name;

    const std::vector<std::string> shipped = documents_in(folder);
    for (const std::string& each : shipped) {
        if (name == each || name == each + ".json") return fs::canonical(folder / (each + ".json"));
    }
    throw WrongCall{fmt::format("'{}' is neither a file nor a shipped {}{}", name, noun, suggestion(name, shipped))};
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

std::vector<std::string> shipped_graphs() { return documents_in(shipped_data() / "graphs"); }

std::vector<std::string> shipped_sweeps() { return documents_in(shipped_data() / "graphs/experiments"); }

fs::path find_graph(const std::string& name) { return find_document(name, shipped_data() / "graphs", "graph"); }

fs::path find_sweep(const std::string& name) {
    return find_document(name, shipped_data() / "graphs/experiments", "sweep");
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

std::string tool_help(const std::string& name) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error{errno, std::generic_category(), "no pipe"};
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        std::string option = "--help";
        exec_tool(name, std::array<char*, 3>{nullptr, option.data(), nullptr}.data());
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    std::string help;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = read(ends[0], block.data(), block.size())) > 0;) help.append(block.data(), size);
    close(ends[0]);
    waitpid(child, nullptr, 0);
    return help;
}

}  // namespace wrasse::cli
