#include "sweep/results.hpp"

#include <fmt/core.h>
#include <wrasse/page.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

namespace wrasse::sweep {
namespace {

/// A negative number on an axis of the grid stays a number.
std::string grid_cell(const std::string& value) {
    double number = 0;
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
    return error == std::errc{} && *end == '\0' && std::isfinite(number) ? value : page::csv_text(value);
}

}  // namespace

std::size_t Results::count(launch::Status status) const {
    return std::ranges::count(outcomes, status, &launch::Outcome::status);
}

std::vector<std::string> Results::metrics() const {
    std::set<std::string> names;
    for (const launch::Outcome& outcome : outcomes) {
        for (const auto& metric : outcome.metrics) names.insert(metric.first);
    }
    return {names.begin(), names.end()};
}

double Results::value(const Plan::Run& run, const std::string& metric) const {
    const auto& reported = outcomes[plan.index(run)].metrics;
    const auto found = reported.find(metric);
    return found == reported.end() ? NAN : found->second;
}

Results read_results(const Plan& plan, const std::filesystem::path& folder) {
    Results results{plan};
    for (std::size_t index = 0; index < plan.size(); ++index) {
        launch::Outcome& outcome = results.outcomes.emplace_back(launch::outcome_of(folder / plan.folder(index)));
        if (outcome.status == launch::Status::missing) continue;
        outcome.folder = plan.folder(index).replace_filename(outcome.folder.filename());
        if (outcome.status != launch::Status::finished) continue;
        outcome.metrics.insert({{graph_time_metric, outcome.graph_time_s}, {wall_time_metric, outcome.wall_time_s}});
    }
    return results;
}

std::string write_csv(const Results& results) {
    const Plan& plan = results.plan;
    const std::vector<std::string> metrics = results.metrics();
    std::string csv = "variant";
    for (const std::string& column : plan.columns) csv += ',' + page::csv_text(column);
    csv += ",input,seed,status";
    for (const std::string& metric : metrics) csv += ',' + page::csv_text(metric);
    csv += ",folder,failure\n";

    for (std::size_t index = 0; index < plan.size(); ++index) {
        const Plan::Run run = plan.run(index);
        const launch::Outcome& outcome = results.outcomes[index];
        csv += page::csv_text(plan.variants[run.variant].label);
        for (const std::string& cell : plan.variants[run.variant].cells) csv += ',' + grid_cell(cell);
        csv += fmt::format(",{},{},{}", page::csv_text(plan.inputs[run.input]), plan.seeds[run.seed],
                           launch::status_names.at(static_cast<std::size_t>(outcome.status)));
        for (const std::string& metric : metrics) {
            const double value = results.value(run, metric);
            csv += std::isnan(value) ? "," : fmt::format(",{}", value);
        }
        csv += fmt::format(",{},{}\n", outcome.folder.string(), page::csv_text(outcome.cause));
    }
    return csv;
}

}  // namespace wrasse::sweep
