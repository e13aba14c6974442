#include "map.hpp"

#include "chart.hpp"
#include "markup.hpp"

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

constexpr Symbol pause_symbol{"Slow-down", R"(<circle r="10" stroke="#b8480a" stroke-width="1.5"/>)"};
constexpr Symbol hovered_symbol{"Rare object, hovered over",
                                R"(<path fill="#009e73" stroke="#fff" d="M0-7L7 0L0 7L-7 0z"/>)"};
constexpr Symbol missed_symbol{"Rare object, passed at speed",
                               R"(<path fill="#fff" stroke="#009e73" stroke-width="2" d="M0-6L6 0L0 6L-6 0z"/>)"};
constexpr Symbol contact_symbol{"Contact", R"(<path stroke="#d00020" stroke-width="3.5" d="M-6-6L6 6M6-6L-6 6"/>)"};

/// Slower stretches lie on top.
void draw_track(Chart& chart, std::span<const Track::Waypoint> waypoints, double cruise) {
    std::array<std::string, speed_colours.size()> paths;
    const std::string* previous = nullptr;
    for (std::size_t i = 1; i < waypoints.size(); ++i) {
        const double shade = std::clamp(waypoints[i].speed() / cruise * paths.size(), 0.0, paths.size() - 1.0);
        std::string& path = paths[static_cast<std::size_t>(shade)];
        if (std::exchange(previous, &path) != &path) path += 'M' + chart.point(waypoints[i - 1].place);
        path += ' ' + chart.point(waypoints[i].place);
    }
    // A long track is a tangle unless its line is thin.
    double drawn = 0;
    for (std::size_t i = 1; i < waypoints.size(); ++i) {
        const Point &from = waypoints[i - 1].place, &to = waypoints[i].place;
        drawn += chart.scale() * std::hypot(to.x - from.x, to.y - from.y);
    }
    for (std::size_t i = paths.size(); i-- > 0;) {
        if (paths[i].empty()) continue;
        chart.draw(fmt::format(R"(<path stroke="{}" stroke-width="{:.1f}" d="{}"/>)", speed_colours[i],
                               std::clamp(30'000 / (drawn + 1), 1.5, 6.0), paths[i]));
    }
}

}  // namespace

std::string draw_map(const SwimLog& log, const Score& score) {
    const std::span waypoints = log.track.waypoints();
    std::vector<Point> pauses;
    pauses.reserve(log.pauses.size());
    for (const Pause& pause : log.pauses) pauses.push_back(pause.place);

    std::vector<Point> places(waypoints.size());
    std::ranges::transform(waypoints, places.begin(), &Track::Waypoint::place);

    Chart chart{places};
    chart.grid();
    draw_track(chart, waypoints, log.cruise);
    chart.mark(start_symbol, {&waypoints.front().place, 1});
    chart.mark(end_symbol, {&waypoints.back().place, 1});
    chart.mark(pause_symbol, pauses);
    chart.mark(hovered_symbol, score.hovered);
    chart.mark(missed_symbol, score.missed);
    chart.mark(contact_symbol, score.contacts);
    for (const Pause& pause : log.pauses) chart.label(pause.place, clock_text(to_seconds(Time{pause.begin})));
    return chart.figure(
        "The track from above",
        fmt::format(
            R"svg(<span>Still<i class="ramp" style="background:linear-gradient(90deg,{})"></i>{:g} m/s</span>)svg",
            fmt::join(speed_colours, ","), log.cruise));
}

}  // namespace wrasse::report
