#include "graph/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <charconv>
#include <cstdlib>
#include <sstream>

namespace wrasse {
namespace {

using hosting::Setting;

template <class Number>
std::optional<Number> parse(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" +")));
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end() ? std::optional{number} : std::nullopt;
}

/// What was typed after `--set`, read as the parameter's kind; still text if it is not one.
Setting interpret(const wrasse_param& param, const std::string& typed) {
    if (param.kind == WRASSE_TEXT || param.kind == WRASSE_PATH) return typed;
    if (strcasecmp(typed.c_str(), "true") == 0) return true;
    if (strcasecmp(typed.c_str(), "false") == 0) return false;
    if (const auto integer = parse<std::int64_t>(typed)) return *integer;
    if (const auto real = parse<double>(typed)) return *real;
    if (!typed.starts_with('[') || !typed.ends_with(']')) return typed;

    std::vector<double> list;
    std::istringstream items{typed.substr(1, typed.size() - 2)};
    for (std::string item; std::getline(items, item, ',');) {
        const auto real = parse<double>(item);
        if (!real) return typed;
        list.push_back(*real);
    }
    return list;
}

std::string locate(const std::string& path, const std::filesystem::path& folder) {
    const std::size_t scheme_end = path.find("://");
    if (path.empty() || (scheme_end != std::string::npos && path.find('/') > scheme_end)) return path;
    // Shells leave the tilde of "node.param=~/file" alone.
    const char* home = std::getenv("HOME");
    if (home != nullptr && path.starts_with("~/")) return home + path.substr(1);
    if (path.starts_with('/')) return path;
    // The folder exists, so ".." in it can be resolved as the system would. The rest stays as the user wrote it.
    return std::filesystem::weakly_canonical(std::filesystem::current_path() / folder) / path;
}

}  // namespace

std::optional<Setting> resolve_setting(const wrasse_param& param, const Assignment& assignment, const std::string& path,
                                       Faults& faults) {
    const auto refuse = [&](std::string_view ending) {
        faults.add(assignment.place, "{}.{} must be {}{}", path, param.name, hosting::requirement(param), ending);
        return std::nullopt;
    };
    if (!assignment.value) return refuse("");
    const Setting given =
        assignment.from_command_line ? interpret(param, std::get<std::string>(*assignment.value)) : *assignment.value;
    std::optional<Setting> accepted = hosting::accept(param, given);
    if (!accepted) return refuse(fmt::format(", not {:.100}", spell(given)));
    if (param.kind == WRASSE_PATH) return locate(std::get<std::string>(given), assignment.folder);
    return accepted;
}

std::string spell(const Setting& setting) {
    if (const auto* text = std::get_if<std::string>(&setting)) return fmt::format("{:?}", *text);
    return std::visit([](const auto& value) { return fmt::format("{}", value); }, setting);
}

}  // namespace wrasse
