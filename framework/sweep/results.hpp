#pragma once

#include "sweep/plan.hpp"

#include <wrasse/launch/batch.hpp>

namespace wrasse::sweep {

/// Every run has these two, besides its nodes' metrics.
inline constexpr const char* graph_time_metric = "graph_time_s";
inline constexpr const char* wall_time_metric = "wall_time_s";

/// What has become of each run of a plan.
struct Results {
    Plan plan;
    std::vector<launch::Outcome> outcomes{};  ///< By the runs' indices. Their folders are within the sweep's

    std::size_t count(launch::Status status) const;
    /// Those that any run has, sorted.
    std::vector<std::string> metrics() const;
    /// NaN if the run did not finish, or has no such metric.
    double value(const Plan::Run& run, const std::string& metric) const;
};

Results read_results(const Plan& plan, const std::filesystem::path& folder);

/// A header, and a row for each run.
std::string write_csv(const Results& results);

}  // namespace wrasse::sweep
