#pragma once

#include "page.hpp"

#include <string_view>
#include <vector>

namespace wrasse::report {

/// Adds, from the text of run.json, failures and warnings, and the graph that ran, with each node's latency and drops.
std::vector<Section> with_run_sections(std::vector<Section> sections, std::string_view run_record);

}  // namespace wrasse::report
