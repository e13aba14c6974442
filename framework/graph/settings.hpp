#pragma once

#include "graph/outline.hpp"

#include <optional>
#include <string>

namespace wrasse {

/// The value that an assignment gives a parameter of the node `path`. Nothing, with a fault added, if it does not fit.
std::optional<hosting::Setting> resolve_setting(const wrasse_param& param, const Assignment& assignment,
                                                const std::string& path, Faults& faults);

/// As a graph file would have it.
std::string spell(const hosting::Setting& setting);

}  // namespace wrasse
