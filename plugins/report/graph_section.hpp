#pragma once

#include <string_view>

#include "page.hpp"

namespace wrasse::report {

/// The graph that ran, drawn and as a table, with each node's latency and drops. `run_record` is run.json's text.
Section graph_section(std::string_view run_record);

}  // namespace wrasse::report
