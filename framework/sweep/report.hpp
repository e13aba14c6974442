#pragma once

#include "sweep/comparison.hpp"

namespace wrasse::sweep {

/// One page, with no script and no other file.
std::string write_report(const Results& results, const std::vector<Scope>& scopes);

/// For each metric that the plan wants and no run has, a sentence with the nearest name.
std::vector<std::string> absent_metrics(const Results& results);

}  // namespace wrasse::sweep
