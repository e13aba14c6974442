#include "plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "markup.hpp"

namespace wrasse::report {
namespace {

/// Like round_step(), for a clock's face.
double round_seconds(double least) {
    if (least <= 10) return round_step(least);
    for (const double step : {15, 30, 60, 120, 300, 600, 900, 1800}) {
        if (step >= least) return step;
    }
    return 3600 * round_step(std::max(least / 3600, 1.0));
}

/// Lines have their corners in percent of the plot's width and height.
std::string svg(std::string_view description, std::string_view shapes) {
    return fmt::format(
        R"(<svg class="data" role="img" aria-label="{}" viewBox="0 0 100 100" preserveAspectRatio="none">{}</svg>)",
        escape(description), shapes);
}

}  // namespace

TimePlot::TimePlot(std::int64_t begin, std::int64_t end, Scale scale)
    : begin_(begin), end_(std::max(end, begin + 1)), scale_(std::move(scale)) {}

double TimePlot::x(std::int64_t time) const {
    return 100 * std::clamp(static_cast<double>(time - begin_) / static_cast<double>(end_ - begin_), 0.0, 1.0);
}

double TimePlot::y(double value) const {
    const double share = std::clamp((value - scale_.low) / (scale_.high - scale_.low), 0.0, 1.0);
    const double length = scale_.square_root ? std::sqrt(share) : share;
    return 100 * (scale_.downward ? length : 1 - length);
}

std::string TimePlot::points(std::span<const Series::Sample> samples) const {
    std::string text;
    for (const auto& [time, value] : samples) text += fmt::format("{:.2f},{:.1f} ", x(time), y(value));
    return text;
}

TimePlot& TimePlot::line(const Series& series, std::string_view colour) {
    std::vector<Series::Sample> means;
    std::vector<Series::Sample> extremes;
    for (const Series::Bucket& bucket : series.buckets()) {
        means.push_back(bucket.mean());
        const bool falls = bucket.highest.time < bucket.lowest.time;
        extremes.push_back(falls ? bucket.highest : bucket.lowest);
        extremes.push_back(falls ? bucket.lowest : bucket.highest);
    }
    if (series.is_thinned()) {
        shapes_ += fmt::format(R"(<polyline stroke="{}" opacity=".45" points="{}"/>)", colour, points(extremes));
    }
    shapes_ += fmt::format(R"(<polyline stroke="{}" stroke-width="1.6" points="{}"/>)", colour, points(means));
    return *this;
}

std::string TimePlot::broken_path(const Series& series, std::int64_t longest_gap) const {
    std::string path;
    std::int64_t last = 0;
    for (const Series::Bucket& bucket : series.buckets()) {
        if (path.empty() || bucket.first - last > longest_gap) path += 'M';
        path += points(std::array{bucket.mean()});
        last = bucket.last;
    }
    return path;
}

TimePlot& TimePlot::broken_line(const Series& series, std::string_view colour, std::int64_t longest_gap) {
    shapes_ +=
        fmt::format(R"(<path stroke="{}" stroke-width="1.6" d="{}"/>)", colour, broken_path(series, longest_gap));
    return *this;
}

TimePlot& TimePlot::target(const Series& series) {
    shapes_ += fmt::format(R"(<path class="target" d="{}"/>)", broken_path(series, 1'000'000'000));
    return *this;
}

TimePlot& TimePlot::layer(const Series& series, std::string_view colour) {
    const std::span buckets = series.buckets();
    stack_.resize(buckets.size());
    for (std::size_t i = 0; i < buckets.size(); ++i) {
        stack_[i] = {buckets[i].mean().time, stack_[i].value + buckets[i].mean().value};
    }
    // Each layer reaches down to the axis, behind the earlier ones.
    shapes_.insert(0, fmt::format(R"(<polygon fill="{}" points="0,100 {}100,100"/>)", colour, points(stack_)));
    return *this;
}

TimePlot& TimePlot::guide(double value) {
    shapes_ += fmt::format(R"(<path stroke="#52656e" stroke-dasharray="6 4" d="M0 {:.1f}H100"/>)", y(value));
    return *this;
}

TimePlot& TimePlot::mark(std::int64_t time, std::string_view label) {
    shapes_ += fmt::format(R"(<path stroke="#14262e" opacity=".4" d="M{:.2f} 0V100"/>)", x(time));
    tags_.push_back({x(time), std::string(label)});
    return *this;
}

/// Tags that would cover one another stand side by side.
std::string TimePlot::tags() const {
    const double width = std::min(1.9, 100.0 / static_cast<double>(tags_.size() + 1));
    std::string html;
    double left = -width;
    auto still_to_come = static_cast<double>(tags_.size());
    for (const auto& [position, label] : tags_) {
        left = std::min(std::max(position, left + width), 100 - --still_to_come * width);
        html += fmt::format(R"(<span class="tag" style="left:{:.2f}%">{}</span>)", left, escape(label));
    }
    return html;
}

std::string TimePlot::time_labels() const {
    const double begin = static_cast<double>(begin_) / 1e9;
    const double end = static_cast<double>(end_) / 1e9;
    const double step = round_seconds(std::max((end - begin) / 6, 0.001));
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)));
    std::string html;
    for (auto i = std::llround(std::ceil(begin / step)); static_cast<double>(i) * step <= end; ++i) {
        const double seconds = static_cast<double>(i) * step;
        html += fmt::format(R"(<span class="x" style="left:{:.2f}%">{}</span>)", x(std::llround(seconds * 1e9)),
                            clock_text(seconds, decimals));
    }
    return html;
}

std::string TimePlot::figure(std::string_view name, std::string_view explanation) const {
    std::string grid;
    std::string labels = time_labels();
    for (const auto& [value, label] : scale_.ticks) {
        grid += fmt::format(R"(<path stroke="#d5dfe3" d="M0 {:.1f}H100"/>)", y(value));
        labels += fmt::format(R"(<span class="y" style="top:{:.1f}%">{}</span>)", y(value), escape(label));
    }
    return fmt::format(R"(<figure class="plot"><figcaption><b>{}.</b> {}</figcaption><div class="axes">{}{}{}</div>)"
                       "</figure>\n",
                       escape(name), escape(explanation), svg(name, grid + shapes_), labels, tags());
}

std::string TimePlot::sketch(std::string_view description) const { return svg(description, shapes_); }

}  // namespace wrasse::report
