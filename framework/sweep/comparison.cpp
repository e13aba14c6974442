#include "sweep/comparison.hpp"

#include <fmt/core.h>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace wrasse::sweep {
namespace {

/// `observe` gives a number, or NaN, for an input and a seed.
template <class Observe>
Estimate estimate(const Plan& plan, std::optional<std::size_t> input, const Observe& observe) {
    std::vector<double> values(input ? plan.seeds.size() : plan.inputs.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = input ? observe(*input, index) : estimate(plan, index, observe).mean;
    }
    return Estimate{std::move(values)};
}

Comparison compare_metric(const Results& results, std::optional<std::size_t> scope, const Metric& metric) {
    const Plan& plan = results.plan;
    Comparison comparison{metric};
    for (std::size_t variant = 0; variant < plan.variants.size(); ++variant) {
        const std::size_t baseline = plan.variants[variant].baseline;
        const auto own = [&](std::size_t input, std::size_t seed) {
            return results.value({variant, input, seed}, metric.name);
        };
        const auto difference = [&](std::size_t input, std::size_t seed) {
            return own(input, seed) - results.value({baseline, input, seed}, metric.name);
        };
        Comparison::Row row{variant, estimate(plan, scope, own),
                            baseline == variant ? Estimate{} : estimate(plan, scope, difference)};
        if (!row.own.values.empty()) comparison.rows.push_back(std::move(row));
    }
    return comparison;
}

std::vector<Metric> varying_metrics(const Results& results) {
    std::vector<Metric> varying;
    for (const std::string& name : results.metrics()) {
        std::set<double> values;
        for (const launch::Outcome& outcome : results.outcomes) {
            if (outcome.metrics.contains(name)) values.insert(outcome.metrics.at(name));
        }
        if (values.size() > 1) varying.push_back({name});
    }
    // The nodes' own metrics come first.
    std::ranges::stable_partition(varying, [](const Metric& each) { return each.name.find('.') != std::string::npos; });
    return varying;
}

}  // namespace

Estimate::Estimate(std::vector<double> observations) : values{std::move(observations)}, mean{NAN}, margin{NAN} {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty()) return;
    // Welford's method, which gives equal values exactly their own mean and no spread.
    double count = 0;
    double squares = 0;
    mean = 0;
    for (const double value : values) {
        const double step = value - mean;
        mean += step / ++count;
        squares += step * (value - mean);
    }
    if (count > 1)
        margin = quantile(boost::math::students_t{count - 1}, 0.975) * std::sqrt(squares / (count - 1) / count);
}

std::string Estimate::text(bool is_signed) const {
    if (values.empty()) return "";
    const char* sign = is_signed && mean > 0 ? "+" : "";
    if (std::isnan(margin)) return fmt::format("{}{:.6g}", sign, mean);
    if (margin < 1e-9 || !(margin < 1e12)) return fmt::format("{}{:.6g} ± {:.2g}", sign, mean, margin);
    const int decimals = std::max(0, 1 - static_cast<int>(std::floor(std::log10(margin))));
    return fmt::format("{0}{1:.{3}f} ± {2:.{3}f}", sign, mean, margin, decimals);
}

std::vector<Scope> compare(const Results& results) {
    const Plan& plan = results.plan;
    std::vector<Scope> scopes;
    if (plan.inputs.size() > 1) scopes.push_back({std::nullopt});
    for (std::size_t input = 0; input < plan.inputs.size(); ++input) scopes.push_back({input});
    const std::vector<Metric> metrics = plan.metrics.empty() ? varying_metrics(results) : plan.metrics;
    for (Scope& scope : scopes) {
        for (const Metric& metric : metrics) {
            Comparison comparison = compare_metric(results, scope.input, metric);
            if (!comparison.rows.empty()) scope.comparisons.push_back(std::move(comparison));
        }
    }
    return scopes;
}

}  // namespace wrasse::sweep
