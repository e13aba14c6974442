#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/wording.hpp"
#include "graph/fault.hpp"
#include "graph/settings.hpp"
#include "host/declarations.hpp"
#include "runtime/run_folder.hpp"

#include <wrasse/cdr.hpp>

#include <algorithm>

namespace wrasse::cli {
namespace {

using namespace hosting;

template <class Declaration, class Details>
void print_section(const char* title, std::span<const Declaration> declared, const Details& details) {
    if (!declared.empty()) fmt::print("\n{}:\n", title);
    for (const Declaration& each : declared) fmt::print("  {} ({})\n      {}\n", each.name, details(each), each.doc);
}

void print_node(const NodeType& type) {
    const wrasse_node_type& declared = *type.declared;
    fmt::print("{}: {}\n\nRole: {}\nPlugin: {}, version {}\n", type.name, declared.doc, role_name(declared),
               type.library->file().string(), declared.version);
    print_section("Inputs", inputs(declared),
                  [](const wrasse_input& input) { return input.type->name + manner(input); });
    print_section("Outputs", outputs(declared), [](const wrasse_output& output) { return output.type->name; });
    print_section("Parameters", params(declared), terms);
}

}  // namespace

std::string manner(const wrasse_input& input) {
    std::string text = input.optional != 0 ? ", optional" : "";
    if (input.kind == WRASSE_MATCHED) text += ", matched by time";
    if (input.kind != WRASSE_LATEST) return text;
    if (Time{input.max_age} == forever) return text + ", latest value";
    return text + fmt::format(", latest value within {:g} s", to_seconds(Time{input.max_age}));
}

std::string terms(const wrasse_param& param) {
    const bool is_required = (param.flags & WRASSE_REQUIRED) != 0;
    return fmt::format("{}; {}{}", requirement(param), is_required ? "required" : "default " + spell(default_of(param)),
                       (param.flags & WRASSE_ADJUSTABLE) != 0 ? "; adjustable while running" : "");
}

std::vector<NodeType> usable_types(Catalogue& catalogue) {
    std::vector<NodeType> types;
    for (const std::string& name : catalogue.names()) {
        try {
            types.push_back(catalogue.load(name));
        } catch (const std::runtime_error& error) {
            if (std::ranges::count(catalogue.problems(), error.what()) == 0)
                complain(fmt::format("warning: {}", error.what()));
        }
    }
    return types;
}

Exit list_nodes(Catalogue& catalogue) {
    const std::vector<NodeType> types = usable_types(catalogue);
    std::size_t width = 0;
    for (const NodeType& type : types) width = std::max(width, type.name.size());
    for (const NodeType& type : types) fmt::print("{:<{}}  {}\n", type.name, width, type.declared->doc);
    return done;
}

Exit describe(Catalogue& catalogue, const std::string& name) {
    if (catalogue.offers(name)) {
        try {
            print_node(catalogue.load(name));
            return done;
        } catch (const std::runtime_error& error) {
            throw WrongCall{error.what()};
        }
    }
    if (name.find('/') == std::string::npos) {
        throw WrongCall{fmt::format("unknown node type '{}'{}", name, suggestion(name, catalogue.names()))};
    }
    std::map<std::string, const wrasse_type*> messages;
    const std::vector<NodeType> types = usable_types(catalogue);
    for (const NodeType& type : types) {
        for (const wrasse_input& input : inputs(*type.declared)) messages[input.type->name] = input.type;
        for (const wrasse_output& output : outputs(*type.declared)) messages[output.type->name] = output.type;
    }
    if (!messages.contains(name)) throw WrongCall{fmt::format("no node reads or sends the message type '{}'", name)};
    fmt::print("# {}\n{}", messages[name]->doc, cdr::schema(*messages[name]));
    return done;
}

}  // namespace wrasse::cli
