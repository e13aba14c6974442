#include "map.hpp"

#include "markup.hpp"
#include "plot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace wrasse::report {
namespace {

/// From still to cruising. It darkens steadily, so it reads in grey and to the colour-blind, and the slow parts glow.
constexpr std::array speed_colours{"#ffb000", "#f98a1e", "#e86a3c", "#c85558",
                                   "#9c4b6e", "#6d4878", "#3e4675", "#16405f"};

struct Symbol {
    const char* meaning;
    const char* svg;  ///< About the origin.
};
constexpr Symbol start_symbol{"Start", R"(<circle r="5.5" fill="#fff" stroke="#14262e" stroke-width="2.5"/>)"};
constexpr Symbol end_symbol{"End", R"(<path fill="#14262e" stroke="#fff" d="M-6-6H6V6H-6z"/>)"};
constexpr Symbol pause_symbol{"Slow-down", R"(<circle r="10" stroke="#b8480a" stroke-width="1.5"/>)"};
constexpr Symbol hovered_symbol{"Rare object, hovered over",
                                R"(<path fill="#009e73" stroke="#fff" d="M0-7L7 0L0 7L-7 0z"/>)"};
constexpr Symbol missed_symbol{"Rare object, passed at speed",
                               R"(<path fill="#fff" stroke="#009e73" stroke-width="2" d="M0-6L6 0L0 6L-6 0z"/>)"};
constexpr Symbol contact_symbol{"Contact", R"(<path stroke="#d00020" stroke-width="3.5" d="M-6-6L6 6M6-6L-6 6"/>)"};

/// A sheet on which the world's x runs to the right and y up, at one scale.
class Chart {
public:
    explicit Chart(std::span<const Track::Waypoint> waypoints) {
        const auto [left, right] = std::ranges::minmax(waypoints, {}, [](const auto& each) { return each.place.x; });
        const auto [low, high] = std::ranges::minmax(waypoints, {}, [](const auto& each) { return each.place.y; });
        centre_ = {(left.place.x + right.place.x) / 2, (low.place.y + high.place.y) / 2};
        const double across = std::max(right.place.x - left.place.x, least_span);
        const double up = std::max(high.place.y - low.place.y, least_span / 5);
        scale_ = std::min((width - 2 * margin) / across, (greatest_height - 2 * margin) / up);
        height_ = std::round(up * scale_ + 2 * margin);
    }

    /// The grid's squares are as long as the scale bar.
    void grid() {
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

    /// Slower stretches lie on top.
    void track(std::span<const Track::Waypoint> waypoints, double cruise) {
        std::array<std::string, speed_colours.size()> paths;
        const std::string* previous = nullptr;
        for (std::size_t i = 1; i < waypoints.size(); ++i) {
            const double shade = std::clamp(waypoints[i].speed() / cruise * paths.size(), 0.0, paths.size() - 1.0);
            std::string& path = paths[static_cast<std::size_t>(shade)];
            if (std::exchange(previous, &path) != &path) path += 'M' + point(waypoints[i - 1].place);
            path += ' ' + point(waypoints[i].place);
        }
        // A long track is a tangle unless its line is thin.
        double drawn = 0;
        for (std::size_t i = 1; i < waypoints.size(); ++i) {
            drawn += std::hypot(x(waypoints[i].place) - x(waypoints[i - 1].place),
                                y(waypoints[i].place) - y(waypoints[i - 1].place));
        }
        for (std::size_t i = paths.size(); i-- > 0;) {
            if (paths[i].empty()) continue;
            svg_ += fmt::format(R"(<path stroke="{}" stroke-width="{:.1f}" d="{}"/>)", speed_colours[i],
                                std::clamp(30'000 / (drawn + 1), 1.5, 6.0), paths[i]);
        }
    }

    /// Of marks that would cover one another, only the first is drawn.
    void mark(const Symbol& symbol, std::span<const Point> places) {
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

    /// Left out where there is no room.
    void label(const Point& place, std::string_view text) {
        if (crowds(place, labelled_, 11.0 * static_cast<double>(text.size()), 22)) return;
        labelled_.push_back(place);
        svg_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", x(place), y(place) - 16, text);
    }

    std::string figure(double cruise) const {
        return fmt::format(
            R"(<figure class="map"><svg role="img" aria-label="The track from above" viewBox="0 0 {} {}">{}</svg>)"
            R"svg(<figcaption class="legend"><span>Still<i class="ramp" style="background:linear-gradient(90deg,{})">)svg"
            "</i>{:g} m/s</span>{}</figcaption></figure>\n",
            width, height_, svg_, fmt::join(speed_colours, ","), cruise, legend_);
    }

private:
    static constexpr double width = 1000;
    static constexpr double greatest_height = 600;
    static constexpr double margin = 52;
    static constexpr double least_span = 5;  ///< Metres.
    static constexpr std::size_t most_marks = 200;

    double x(const Point& place) const { return width / 2 + (place.x - centre_.x) * scale_; }
    double y(const Point& place) const { return height_ / 2 - (place.y - centre_.y) * scale_; }
    std::string point(const Point& place) const { return fmt::format("{:.1f},{:.1f}", x(place), y(place)); }

    bool crowds(const Point& place, std::span<const Point> others, double across, double up) const {
        return std::ranges::any_of(others, [&](const Point& other) {
            return std::abs(x(other) - x(place)) < across && std::abs(y(other) - y(place)) < up;
        });
    }

    Point centre_;
    double scale_ = 1;  ///< The sheet's units in a metre.
    double height_ = 0;
    std::string svg_;
    std::string legend_;
    std::vector<Point> labelled_;
};

}  // namespace

std::string draw_map(const SwimLog& log, const Score& score) {
    const std::span waypoints = log.track.waypoints();
    std::vector<Point> pauses;
    pauses.reserve(log.pauses.size());
    for (const Pause& pause : log.pauses) pauses.push_back(pause.place);

    Chart chart{waypoints};
    chart.grid();
    chart.track(waypoints, log.cruise);
    chart.mark(start_symbol, {&waypoints.front().place, 1});
    chart.mark(end_symbol, {&waypoints.back().place, 1});
    chart.mark(pause_symbol, pauses);
    chart.mark(hovered_symbol, score.hovered);
    chart.mark(missed_symbol, score.missed);
    chart.mark(contact_symbol, score.contacts);
    for (const Pause& pause : log.pauses) chart.label(pause.place, clock_text(to_seconds(Time{pause.begin})));
    return chart.figure(log.cruise);
}

}  // namespace wrasse::report
