#include "cli/commands.hpp"
#include "cli/wording.hpp"
#include "graph/fault.hpp"
#include "host/declarations.hpp"
#include "runtime/run_folder.hpp"

#include <wrasse/cdr.hpp>

#include <algorithm>
#include <fstream>
#include <map>

namespace wrasse::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view banner = "<!-- Written by `wrasse reference` from the declarations: change those. -->";

/// Markdown that shows `text` as it is, in a table too. What is between backticks is code, where only '|' is special.
std::string as_markdown(std::string_view text) {
    const bool has_code = std::ranges::count(text, '`') % 2 == 0;
    std::string markdown;
    for (bool in_code = false; const char letter : text) {
        in_code ^= has_code && letter == '`';
        const std::string_view special = in_code ? "|" : has_code ? "|\\*<[&~" : "|\\*<[&~`";
        if (special.find(letter) != std::string_view::npos) markdown += '\\';
        markdown += letter == '\n' ? ' ' : letter;
    }
    return markdown;
}

/// Whatever it is called, a page stays in its folder.
std::string page_name(std::string name) {
    std::ranges::replace_if(name, [](char letter) { return !is_name({&letter, 1}); }, '.');
    return name + ".md";
}

std::string plugin_of(const std::string& type) { return type.substr(0, type.find('.')); }

class Pages {
public:
    void add(const NodeType& type) {
        const wrasse_node_type& declared = *type.declared;
        std::string& page = pages_[page_name(plugin_of(type.name))];
        if (page.empty()) page = fmt::format("# The plugin `{}`\n", plugin_of(type.name));
        page += fmt::format("\n## `{}`\n\n{}. Role: {}{}{}.\n", type.name, as_markdown(declared.doc),
                            role_name(declared), (declared.flags & WRASSE_SOURCE) != 0 ? ", a source" : "",
                            (declared.flags & WRASSE_CONTROL) != 0 ? ", on the control thread" : "");
        page += table("Input | Message", hosting::inputs(declared),
                      [&](const wrasse_input& input) { return link(*input.type, "messages/") + manner(input); });
        page += table("Output | Message", hosting::outputs(declared),
                      [&](const wrasse_output& output) { return link(*output.type, "messages/"); });
        page += table("Parameter | Value", hosting::params(declared),
                      [](const wrasse_param& param) { return as_markdown(terms(param)); });
    }

    /// Returns how many.
    std::size_t write(const fs::path& folder) const {
        for (const auto& [name, page] : pages_) {
            std::string first_line;
            if (std::getline(std::ifstream{folder / name}, first_line) && first_line != banner) {
                throw WrongCall{
                    fmt::format("{} was not written by this command; choose another folder", (folder / name).string())};
            }
        }
        fs::create_directories(folder / "messages");
        for (const auto& [name, page] : pages_) {
            if (!(std::ofstream{folder / name} << banner << "\n\n" << page << std::flush)) {
                throw std::system_error{errno, std::generic_category(), "cannot write " + (folder / name).string()};
            }
        }
        return pages_.size();
    }

private:
    template <class Declaration, class Details>
    static std::string table(const char* heads, std::span<const Declaration> declared, const Details& details) {
        std::string text = declared.empty() ? "" : fmt::format("\n| {} | Meaning |\n|---|---|---|\n", heads);
        for (const Declaration& each : declared)
            text += fmt::format("| `{}` | {} | {} |\n", each.name, details(each), as_markdown(each.doc));
        return text;
    }

    /// Also adds the page that it leads to.
    std::string link(const wrasse_type& type, std::string_view folder) {
        std::string page =
            fmt::format("# {}\n\n{}.\n\n| Field | Type |\n|---|---|\n", as_markdown(type.name), as_markdown(type.doc));
        for (const wrasse_field& field : std::span{type.fields, type.field_count}) {
            const std::string spelling = cdr::spelling(field);
            const std::string shape = spelling.substr(std::min(spelling.find('['), spelling.size()));
            page += fmt::format(
                "| `{}` | {} |\n", field.name,
                field.kind == WRASSE_STRUCT ? link(*field.type, "") + as_markdown(shape) : as_markdown(spelling));
        }
        pages_["messages/" + page_name(type.name)] = page;
        return fmt::format("[{}]({}{})", as_markdown(type.name), folder, page_name(type.name));
    }

    std::map<std::string, std::string> pages_;
};

}  // namespace

Exit write_reference(Catalogue& catalogue, const std::string& folder, const std::vector<std::string>& plugins) {
    std::vector<std::string> known;
    for (const std::string& type : catalogue.names()) {
        if (known.empty() || known.back() != plugin_of(type)) known.push_back(plugin_of(type));
    }
    for (const std::string& plugin : plugins) {
        if (std::ranges::count(known, plugin) == 0)
            throw WrongCall{fmt::format("unknown plugin '{}'{}", plugin, suggestion(plugin, known))};
    }
    Pages pages;
    for (const std::string& type : catalogue.names()) {
        if (plugins.empty() || std::ranges::count(plugins, plugin_of(type)) > 0) pages.add(catalogue.load(type));
    }
    fmt::print("Wrote {} pages in {}\n", pages.write(folder), folder);
    return done;
}

}  // namespace wrasse::cli
