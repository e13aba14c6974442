#include "chart.hpp"

#include "plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace wrasse::report {

Chart::Chart(std::span<const Point> places) {
    const auto [left, right] = std::ranges::minmax(places, {}, &Point::x);
    const auto [low, high] = std::ranges::minmax(places, {}, &Point::y);
    centre_ = {(left.x + right.x) / 2, (low.y + high.y) / 2};
    const double across = std::max(right.x - left.x, least_span);
    const double up = std::max(high.y - low.y, least_span / 5);
    scale_ = std::min((width - 2 * margin) / across, (greatest_height - 2 * margin) / up);
    height_ = std::round(up * scale_ + 2 * margin);
}

void Chart::grid() {
    const double metres = round_step(70 / scale_);
    const double side = metres * scale_;
    std::string path;
    for (int i = -1; i * side < width; ++i) {
        path += fmt::format("M{:.1f} 0V{}M0 {:.1f}H{}", std::fmod(x({}), side) + (i + 1) * side, height_,
                            std::fmod(y({}), side) + (i + 1) * side, width);
    }
    svg_ += fmt::format(R"(<path stroke="#dde6e9" d="{}"/><path stroke="#14262e" stroke-width="1.5" )"
                        R"(d="M16 {}v5h{:.1f}v-5"/><text x="{:.1f}" y="{}">{:g} m</text>)",
                        path, height_ - 17, side, 16 + side / 2, height_ - 18, metres);
}

void Chart::mark(const Symbol& symbol, std::span<const Point> places) {
    std::vector<Point> drawn;
    for (const Point& place : places) {
        if (drawn.size() == most_marks || crowds(place, drawn, 4, 4)) continue;
        drawn.push_back(place);
        svg_ += fmt::format(R"svg(<g transform="translate({})"><title>{}</title>{}</g>)svg", point(place),
                            symbol.meaning, symbol.svg);
    }
    if (drawn.empty()) return;
    legend_ += fmt::format(R"(<span><svg viewBox="-11 -11 22 22">{}</svg>{}</span>)", symbol.svg, symbol.meaning);
}

void Chart::label(const Point& place, std::string_view text) {
    if (crowds(place, labelled_, 11.0 * static_cast<double>(text.size()), 22)) return;
    labelled_.push_back(place);
    svg_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", x(place), y(place) - 16, text);
}

std::string Chart::point(const Point& place) const { return fmt::format("{:.1f},{:.1f}", x(place), y(place)); }

bool Chart::crowds(const Point& place, std::span<const Point> others, double across, double up) const {
    return std::ranges::any_of(others, [&](const Point& other) {
        return std::abs(x(other) - x(place)) < across && std::abs(y(other) - y(place)) < up;
    });
}

std::string Chart::figure(std::string_view description, std::string_view legend_html) const {
    return fmt::format(R"(<figure class="map"><svg role="img" aria-label="{}" viewBox="0 0 {} {}">{}</svg>)"
                       R"(<figcaption class="legend">{}{}</figcaption></figure>)"
                       "\n",
                       description, width, height_, svg_, legend_html, legend_);
}

}  // namespace wrasse::report
