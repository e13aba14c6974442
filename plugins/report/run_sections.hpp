#pragma once

#include "page.hpp"

#include <string_view>
#include <vector>

namespace wrasse::report {

/// From the text of run.json: failures and warnings, and the graph that ran, with each node's latency and drops.
std::vector<Section> run_sections(std::string_view run_record);

}  // namespace wrasse::report
