#include "cli/commands.hpp"
#include "cli/installation.hpp"
#include "runtime/run_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <sstream>

namespace wrasse::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_plugin_name = 64;

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// "Reef colour", "reef-colour" and "ReefColour" all give "reef_colour".
std::string plugin_name(const std::string& folder_name) {
    std::string name;
    for (unsigned char before = 0; const unsigned char letter : folder_name) {
        const bool is_gap = std::string_view{" -_."}.find(static_cast<char>(letter)) != std::string_view::npos;
        if (!is_gap && std::isalnum(letter) == 0) {
            throw WrongCall{
                fmt::format("'{}' cannot name a plugin; use the letters a to z, digits, '_' and '-'", folder_name)};
        }
        const bool begins_word = std::isalnum(before) == 0 || (std::islower(before) != 0 && std::isupper(letter) != 0);
        if (!is_gap && begins_word && !name.empty()) name += '_';
        if (!is_gap) name += static_cast<char>(std::tolower(letter));
        before = letter;
    }
    if (name.empty() || name.size() > max_plugin_name) {
        throw WrongCall{fmt::format("a plugin's name has from 1 to {} letters and digits", max_plugin_name)};
    }
    return name;
}

/// CMake, its generators, the C library and the SDK have taken some names.
std::string target_name(const std::string& name) {
    constexpr std::array<std::string_view, 15> taken{
        "all",     "clean",          "codegen",    "default_target", "depend",
        "dl",      "edit_cache",     "help",       "install",        "list_install_components",
        "package", "package_source", "preinstall", "rebuild_cache",  "test"};
    const bool is_taken = std::ranges::count(taken, name) > 0 || name == "lib" || name.starts_with("cmake_") ||
                          name.starts_with("wrasse_");
    return is_taken ? name + "_plugin" : name;
}

std::string for_shell(const std::string& word) {
    const bool is_plain = std::ranges::all_of(word, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.' || letter == '/';
    });
    return is_plain ? word : fmt::format("'{}'", replaced(word, "'", R"('\'')"));
}

std::string for_cmake(const std::string& text) {
    return replaced(replaced(replaced(text, "\\", "\\\\"), "\"", "\\\""), "$", "\\$");
}

void write_project(const fs::path& pattern, const fs::path& folder, const std::string& name, const fs::path& prefix) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator{pattern}) {
        if (entry.is_directory()) continue;
        const bool is_cmake = entry.path().filename() == "CMakeLists.txt";
        std::stringstream text;
        text << std::ifstream{entry.path()}.rdbuf();
        const std::string named = replaced(text.str(), "my_plugin", is_cmake ? target_name(name) : name);

        const fs::path file = folder / entry.path().lexically_relative(pattern);
        fs::create_directories(file.parent_path());
        if (!(std::ofstream{file} << replaced(named, "/path/to/wrasse", for_cmake(prefix)) << std::flush)) {
            throw std::system_error{errno, std::generic_category(), "cannot write " + file.string()};
        }
    }
}

}  // namespace

Exit new_project(const Catalogue& catalogue, const std::string& folder) {
    if (folder.empty()) throw WrongCall{"give the project a name, as in: wrasse new reef_colour"};
    const std::string name = plugin_name((fs::weakly_canonical(fs::absolute(folder)) / "").parent_path().filename());
    for (const std::string& type : catalogue.names()) {
        if (type.starts_with(name + '.')) {
            throw WrongCall{
                fmt::format("there is a plugin '{}' already, with the node {}; choose another name", name, type)};
        }
    }
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
        throw WrongCall{fmt::format("{} exists already; choose another name, or an empty folder", folder)};
    }
    const fs::path pattern = shipped_data() / "sdk/template";
    if (!fs::is_directory(pattern)) {
        throw std::runtime_error{fmt::format("there is no SDK in {}; install wrasse-sdk", shipped_data().string())};
    }
    if (std::error_code error; !fs::create_directories(folder, error) && error) {
        throw WrongCall{fmt::format("cannot make {}: {}", folder, error.message())};
    }

    const fs::path prefix = shipped_data().parent_path().parent_path();
    write_project(pattern, folder, name, prefix);
    const bool is_on_path = !fs::path{program_invocation_name}.has_parent_path();
    fmt::print(
        "Wrote the plugin '{}'. Its node is in src/smooth.cpp. To build it, test it and run it:\n\n"
        "  cd {}\n"
        "  cmake -B build && cmake --build build && ctest --test-dir build\n"
        "  {} run graphs/example.json --plugin-path build\n\n"
        "There are more examples in {}\n",
        name, for_shell(folder.starts_with('-') ? "./" + folder : folder),
        is_on_path ? "wrasse" : for_shell(prefix / "bin/wrasse"), (shipped_data() / "sdk/examples").string());
    return done;
}

}  // namespace wrasse::cli
