/// The variants' means, and their paired differences from the baseline.
#pragma once

#include "sweep/results.hpp"

#include <cmath>

namespace wrasse::sweep {

/// A mean with its 95% confidence interval, by Student's t.
struct Estimate {
    /// Any NaN is left out.
    explicit Estimate(std::vector<double> observations = {});

    /// Such as "0.314 ± 0.015": the margin has two figures. Empty if there are no values.
    std::string text(bool is_signed = false) const;
    bool excludes_zero() const { return std::abs(mean) > margin; }

    std::vector<double> values;
    double mean;
    double margin;  ///< Half the interval; NaN with fewer than two values
};

struct Comparison {
    struct Row {
        std::size_t variant;
        Estimate own;
        Estimate difference;  ///< Between runs of the same input and seed; none for a baseline
    };

    Metric metric;
    std::vector<Row> rows{};  ///< Of the variants that have the metric
};

/// The comparisons on one input, where each seed is an observation, or across inputs, where each input is one: seeds on
/// the same footage say nothing more about other footage.
struct Scope {
    std::optional<std::size_t> input;
    std::vector<Comparison> comparisons{};
};

/// Across the inputs if there are several, then on each. Of the plan's metrics, or else of all that vary.
std::vector<Scope> compare(const Results& results);

}  // namespace wrasse::sweep
