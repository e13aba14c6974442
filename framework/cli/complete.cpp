#include "cli/complete.hpp"

#include "cli/installation.hpp"
#include "graph/flatten.hpp"
#include "graph/overrides.hpp"
#include "host/catalogue.hpp"

#include <CLI/CLI.hpp>

namespace wrasse::cli {
namespace {

using Candidates = std::vector<std::string>;

/// The words before the one to complete.
struct Typed {
    CLI::App* command;
    const CLI::Option* wanted = nullptr;         ///< What the next word is a value of, unless it is an option
    std::map<std::string, Candidates> values{};  ///< By the option's name
};

Typed read_words(CLI::App& program, const std::vector<std::string>& words) {
    Typed typed{&program};
    const auto next_positional = [&]() -> const CLI::Option* {
        const auto unfilled = typed.command->get_options([&](const CLI::Option* option) {
            return option->get_positional() && !typed.values.contains(option->get_name());
        });
        return unfilled.empty() ? nullptr : unfilled.front();
    };
    const CLI::Option* awaiting = nullptr;
    for (const std::string& word : words) {
        const auto named = typed.command->get_subcommands([&](CLI::App* each) { return each->check_name(word); });
        if (awaiting != nullptr) {
            typed.values[std::exchange(awaiting, nullptr)->get_name()].push_back(word);
        } else if (word.starts_with('-')) {
            const CLI::Option* option = typed.command->get_option_no_throw(word);
            if (option != nullptr && option->get_items_expected_max() > 0) awaiting = option;
        } else if (!named.empty()) {
            typed.command = named.front();
        } else if (const CLI::Option* positional = next_positional()) {
            typed.values[positional->get_name()].push_back(word);
        }
    }
    typed.wanted = awaiting != nullptr ? awaiting : next_positional();
    return typed;
}

/// For --set and --swap. The graph is not resolved, as it may lack the very parameter that is being typed.
Candidates overrides_of(Typed& typed, const std::string& word) {
    Catalogue catalogue{plugin_places(typed.values["--plugin-path"])};
    const bool is_swap = typed.wanted->get_name() == "--swap";
    Candidates found;
    if (const std::size_t equals = word.find('='); is_swap && equals != std::string::npos) {
        for (const std::string& type : catalogue.names()) found.push_back(word.substr(0, equals + 1) + type);
        return found;
    }
    Faults faults;
    OutlineReader reader{faults, shipped_data() / "graphs"};
    const auto outline = reader.read(find_graph(typed.values["graph"].front()), {});
    if (!outline) return found;
    for (const std::string& swap : typed.values["--swap"]) apply_swap(*outline, swap, reader, faults);
    const std::vector<FlatNode> nodes = flatten(*outline, faults).nodes;
    for (const FlatNode& node : nodes) {
        const auto namesakes = std::ranges::count_if(
            nodes, [&](const FlatNode& other) { return other.outline->name == node.outline->name; });
        const std::string name = namesakes == 1 ? node.outline->name : node.path;
        if (!word.starts_with(name + '.')) {
            found.push_back(name + (is_swap ? '=' : '.'));
        } else if (catalogue.offers(node.outline->type)) {
            const wrasse_node_type& type = *catalogue.load(node.outline->type).declared;
            for (const wrasse_param& param : std::span{type.params, type.param_count}) {
                found.push_back(fmt::format("{}.{}=", name, param.name));
            }
        }
    }
    // Once the parameter is named, the shell offers files.
    std::erase(found, word);
    return found;
}

Candidates values_of(Typed& typed, const std::string& word) {
    const std::string name = typed.wanted->get_name();
    if (typed.values.contains("graph") && (name == "--set" || name == "--swap")) return overrides_of(typed, word);
    if (name == "type" || name == "--node") return Catalogue{plugin_places(typed.values["--plugin-path"])}.names();
    if (name == "graph" || name == "sweep") {
        Candidates names = name == "graph" ? shipped_graphs() : shipped_sweeps();
        for (const std::filesystem::path& file : std::filesystem::directory_iterator{"."}) {
            if (file.extension() == ".json") names.push_back(file.filename());
        }
        return names;
    }
    // CLI11 shows the choices of IsMember only in the type's name, as "TEXT:{live,stepped}".
    const std::string type = typed.wanted->get_type_name();
    const std::size_t open = type.find('{');
    if (open == std::string::npos) return {};
    return CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
}

/// A tool is another program, so its options are read from its help.
Candidates options_of_tool(const std::string& tool) {
    std::istringstream help{tool_help(tool)};
    Candidates options;
    for (std::string word; help >> word;) {
        const std::size_t start = word.find("--");
        if (start == std::string::npos) continue;
        options.push_back(word.substr(start, word.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", start) - start));
    }
    return options;
}

Candidates candidates(CLI::App& program, const std::vector<std::string>& before, const std::string& word) {
    Candidates found = shipped_tools();
    if (!before.empty() && std::ranges::count(found, before.front()) > 0) {
        return word.starts_with('-') ? options_of_tool(before.front()) : Candidates{};
    }
    if (!before.empty()) found.clear();

    Typed typed = read_words(program, before);
    if (word.starts_with('-')) {
        for (const CLI::Option* option : typed.command->get_options()) {
            if (!option->get_group().empty()) found.push_back(option->get_name());
        }
        return found;
    }
    if (typed.wanted != nullptr) return values_of(typed, word);
    for (const CLI::App* command : typed.command->get_subcommands({})) {
        if (!command->get_group().empty()) found.push_back(command->get_name());
    }
    return found;
}

}  // namespace

std::vector<std::string> completions(CLI::App& program, std::vector<std::string> words) {
    if (words.empty()) words.emplace_back();
    const std::string word = words.back();
    words.pop_back();
    std::set<std::string> matches;
    for (const std::string& each : candidates(program, words, word)) {
        if (each.starts_with(word)) matches.insert(each);
    }
    return {matches.begin(), matches.end()};
}

}  // namespace wrasse::cli
