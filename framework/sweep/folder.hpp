/// A sweep's folder: plan.json, runs/, results.csv and report.html. Any number of processes may share one.
#pragma once

#include "sweep/comparison.hpp"

namespace wrasse::sweep {

inline constexpr const char* csv_file = "results.csv";
inline constexpr const char* report_file = "report.html";

/// Makes `folder` that of `plan`. Throws WrongCall if it holds something other than a sweep or, unless `may_drop_runs`,
/// finished runs that `plan` would leave out. No run is ever removed.
void adopt(const std::filesystem::path& folder, const Plan& plan, bool may_drop_runs);

/// Copies into `folder` the runs that `shards` have and it lacks, and returns their plan. Throws WrongCall unless they
/// all have the same one.
Plan merge(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& shards);

/// Writes the CSV file and the page.
void publish(const std::filesystem::path& folder, const Results& results, const std::vector<Scope>& scopes);

}  // namespace wrasse::sweep
