#pragma once

#include <wrasse/page.hpp>

#include <span>
#include <string>
#include <vector>

#include "series.hpp"

namespace wrasse::report {

using page::round_step;
using page::Scale;
using page::Tick;

/// Quantities against time. The drawing stretches to the page's width while its text keeps its size.
class TimePlot {
public:
    /// Times are in ns.
    TimePlot(std::int64_t begin, std::int64_t end, Scale scale);

    /// A thinned series is drawn as its mean, over a paler line through all its extremes.
    TimePlot& line(const Series& series, std::string_view colour);

    /// Its mean alone, broken where two samples are over `longest_gap` ns apart.
    TimePlot& broken_line(const Series& series, std::string_view colour, std::int64_t longest_gap);

    /// What a line should have followed: dashed, and broken where there was no target for over a second.
    TimePlot& target(const Series& series);

    /// Fills the mean of `series` on top of the earlier layers, which must have the same times.
    TimePlot& layer(const Series& series, std::string_view colour);

    /// A dashed line at a value that matters.
    TimePlot& guide(double value);

    /// A tag above a moment. Give them in order of time.
    TimePlot& mark(std::int64_t time, std::string_view label);

    /// With axes and a caption, both plain text.
    std::string figure(std::string_view name, std::string_view explanation) const;

    /// The data alone.
    std::string sketch(std::string_view description) const;

private:
    double x(std::int64_t time) const;
    double y(double value) const;
    std::string points(std::span<const Series::Sample> samples) const;
    std::string broken_path(const Series& series, std::int64_t longest_gap) const;
    std::string time_labels() const;
    std::string tags() const;

    std::int64_t begin_;
    std::int64_t end_;
    Scale scale_;
    std::vector<Series::Sample> stack_;
    std::string shapes_;
    std::vector<Tick> tags_;  ///< At percent of the width.
};

}  // namespace wrasse::report
