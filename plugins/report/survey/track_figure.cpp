#include "track_figure.hpp"

#include "markup.hpp"
#include "pictures.hpp"
#include "vehicle/chart.hpp"

#include <wrasse/messages/opencv.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace wrasse::report {
namespace {

constexpr Symbol lost_symbol{"The floor was lost", R"(<circle r="7" stroke="#d00020" stroke-width="3"/>)"};

struct Loss {
    const Fix* first;
    const Fix* last;
};

std::vector<Loss> losses_of(std::span<const Fix> fixes) {
    std::vector<Loss> losses;
    for (const Fix& fix : fixes) {
        if (fix.tracked) continue;
        if (losses.empty() || losses.back().last + 1 != &fix) losses.push_back({&fix, &fix});
        losses.back().last = &fix;
    }
    return losses;
}

std::string losses_text(std::span<const Loss> losses, std::size_t frames) {
    constexpr std::size_t most_named = 12;
    if (losses.empty()) return fmt::format("The floor was followed through all {}.", counted(frames, "frame"));
    std::size_t lost = 0;
    std::string when;
    for (const Loss& loss : losses) lost += loss.last - loss.first + 1;
    for (const auto& [first, last] : losses.first(std::min(losses.size(), most_named))) {
        when += fmt::format("{}{}{}", when.empty() ? "" : ", ", clock_text(first->time, 1),
                            first == last ? "" : " to " + clock_text(last->time, 1));
    }
    return fmt::format(
        "The floor was lost {}, for {} of {}: {}{}. There the track is dashed, and is a guess from the last known "
        "speed.",
        counted(losses.size(), "time"), count_text(lost), counted(frames, "frame"), when,
        losses.size() > most_named ? " and later" : "");
}

void draw_track(Chart& chart, std::span<const Fix> fixes) {
    constexpr std::size_t most_points = 4096;
    const std::size_t stride = fixes.size() / most_points + 1;
    std::array<std::string, 2> paths;  // Guessed, and tracked
    const std::string* previous = nullptr;
    for (std::size_t from = 0; from + 1 < fixes.size(); from += stride) {
        const auto stretch = fixes.subspan(from + 1, std::min(stride, fixes.size() - from - 1));
        std::string& path = paths[2 * std::ranges::count(stretch, true, &Fix::tracked) > std::ssize(stretch) ? 1 : 0];
        if (std::exchange(previous, &path) != &path) path += 'M' + chart.point(fixes[from].pose.position);
        path += ' ' + chart.point(stretch.back().pose.position);
    }
    chart.draw(fmt::format(
        R"(<path stroke="#14262e" stroke-width="3.6" d="{1}"/><path stroke="#ffd23c" stroke-width="2" d="{1}"/>)"
        R"(<path stroke="#d00020" stroke-width="2" stroke-dasharray="3 5" d="{0}"/>)",
        paths[0], paths[1]));
}

bool is_on_earth(const Point& place) { return std::abs(place.x) < 1e8 && std::abs(place.y) < 1e8; }

}  // namespace

std::string track_figure(const Trajectory& trajectory) {
    const auto& [image, corner, pixel_side] = trajectory.mosaic;
    std::vector<Point> places;
    for (const Fix& fix : trajectory.fixes) places.push_back(fix.pose.position);
    if (places.empty()) return "";
    if (image.width > 0)
        places.insert(places.end(),
                      {corner, {corner.x + image.width * pixel_side, corner.y - image.height * pixel_side}});
    if (!std::ranges::all_of(places, is_on_earth))
        return R"(<p class="alert">The track holds places that are not on Earth.</p>)";

    Chart chart{places};
    if (trajectory.in_metres) chart.grid();
    if (image.width > 0) {
        chart.draw(fmt::format(
            R"svg(<foreignObject transform="translate({})" width="{:.1f}" height="{:.1f}">{}</foreignObject>)svg",
            chart.point(corner), image.width * pixel_side * chart.scale(), image.height * pixel_side * chart.scale(),
            embed(as_mat(image), "The sea floor")));
    }
    draw_track(chart, trajectory.fixes);
    const std::vector<Loss> losses = losses_of(trajectory.fixes);
    std::vector<Point> lost_at(losses.size());
    std::ranges::transform(losses, lost_at.begin(), [](const Loss& loss) { return loss.first->pose.position; });
    chart.mark(lost_symbol, lost_at);
    chart.mark(start_symbol, {&trajectory.fixes[0].pose.position, 1});
    chart.mark(end_symbol, {&trajectory.fixes.end()[-1].pose.position, 1});

    std::string text = escape(trajectory.scale.view());
    for (const Text& assumption : trajectory.assumptions) text += ' ' + escape(assumption.view());
    return fmt::format("<p>From above, over a mosaic of the frames, with heading 0 to the right. {}</p><p>{}</p>{}",
                       losses_text(losses, trajectory.fixes.size()), text, chart.figure("The track over a mosaic", ""));
}

}  // namespace wrasse::report
