#include "host/declarations.hpp"

#include <fmt/core.h>
#include <wrasse/hosting/instance.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <stdexcept>

namespace wrasse {
namespace {

constexpr int max_message_depth = 32;

template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> mistake, Arguments&&... arguments) {
    if (!holds) throw std::runtime_error{fmt::format(mistake, std::forward<Arguments>(arguments)...)};
}

template <class Declaration>
void check_names(std::span<const Declaration> declared, const char* what) {
    std::set<std::string_view> seen;
    for (const Declaration& each : declared) {
        require(each.name != nullptr && each.doc != nullptr, "one of its {}s has no name or no description", what);
        require(is_name(each.name), "the {} name '{}' may have only letters, digits, '_' and '-'", what, each.name);
        require(seen.insert(each.name).second, "it declares the {} '{}' twice", what, each.name);
    }
}

void check_message(const wrasse_type* type, const char* port, int depth = 0) {
    require(type != nullptr && type->name != nullptr && type->doc != nullptr, "'{}' has no message type", port);
    require(depth < max_message_depth, "the message type {} contains itself", type->name);
    for (const wrasse_field& field : std::span{type->fields, type->field_count}) {
        require(field.name != nullptr && field.kind <= WRASSE_STRUCT && field.offset < type->size,
                "a field of {} is declared wrongly", type->name);
        if (field.kind == WRASSE_STRUCT) check_message(field.type, port, depth + 1);
    }
}

void check_param(const wrasse_param& param) {
    require(param.kind <= WRASSE_REALS, "the parameter '{}' is of an unknown kind", param.name);
    const bool is_text = param.kind == WRASSE_TEXT || param.kind == WRASSE_PATH;
    require(!is_text || param.initial.text != nullptr, "the default of '{}' is a null pointer", param.name);
    require((param.flags & WRASSE_REQUIRED) != 0 || hosting::accept(param, hosting::default_of(param)),
            "the default of '{}' is not {}", param.name, hosting::requirement(param));
}

}  // namespace

bool is_name(std::string_view name) {
    return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter >= 0x80;
    });
}

void check_declarations(const wrasse_node_type& type) {
    require(type.create != nullptr && type.destroy != nullptr && type.handle != nullptr, "it lacks a function");
    require(type.doc != nullptr && type.version != nullptr, "it lacks a description or a version");
    require(type.role <= WRASSE_ACTUATOR, "its role is unknown");
    require((type.flags & WRASSE_SOURCE) == 0 || type.input_count == 0, "it is a source, yet has inputs");
    check_names(hosting::inputs(type), "input");
    check_names(hosting::outputs(type), "output");
    check_names(hosting::params(type), "parameter");
    for (const wrasse_input& input : hosting::inputs(type)) {
        require(input.kind <= WRASSE_LATEST, "the input '{}' is of an unknown kind", input.name);
        check_message(input.type, input.name);
    }
    for (const wrasse_output& output : hosting::outputs(type)) check_message(output.type, output.name);
    for (const wrasse_param& param : hosting::params(type)) check_param(param);
}

const char* role_name(const wrasse_node_type& type) {
    return std::array{"ordinary", "observer", "supervisor", "actuator"}.at(type.role);
}

}  // namespace wrasse
