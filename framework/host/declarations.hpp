#pragma once

#include <wrasse/abi.h>

#include <string_view>

namespace wrasse {

/// Whether a node, port or parameter may have this name: letters, digits, '_' and '-'.
bool is_name(std::string_view name);

/// Throws std::runtime_error, naming the mistake, unless the rest of the framework can trust this declaration.
void check_declarations(const wrasse_node_type& type);

const char* role_name(const wrasse_node_type& type);

}  // namespace wrasse
