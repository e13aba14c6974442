#include "topic_map.hpp"

#include "common/labelling.hpp"
#include "vehicle/chart.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wrasse::report {
namespace {

constexpr int along = FloorWords::squares_along_tile;

/// A tile as if it were a frame, so that it is labelled just as the page's pictures are.
Topics as_frame(const FloorWords::Tile& tile, std::uint64_t vocabulary) {
    std::vector<std::uint16_t> ids;
    std::vector<std::uint8_t> labels;
    std::vector<float> x;
    std::vector<float> y;
    for (int column = 0; column < along; ++column) {
        for (int row = 0; row < along; ++row) {
            const FloorWords::Square& square = tile[column][row];
            ids.insert(ids.end(), square.words.begin(), square.words.begin() + square.size());
            labels.insert(labels.end(), square.labels.begin(), square.labels.begin() + square.size());
            x.resize(ids.size(), column + 0.5F);
            y.resize(ids.size(), row + 0.5F);
        }
    }
    return {.words = {.width = along, .height = along, .vocabulary = vocabulary, .ids = ids, .x = x, .y = y},
            .labels = labels};
}

}  // namespace

std::vector<MappedSquare> map_topics(const FloorWords& floor, const Topics& latest) {
    std::vector<MappedSquare> squares;
    for (const auto& [index, tile] : floor.tiles()) {
        const common::Labelling labelling(as_frame(tile, latest.words.vocabulary), latest);
        std::span labels = labelling.labels();
        for (int i = 0; i < along * along && !labels.empty(); ++i) {
            const std::span own = labels.first(tile[i / along][i % along].size());
            labels = labels.subspan(own.size());
            if (own.empty()) continue;
            squares.push_back({{index.first * along + i / along, index.second * along + i % along},
                               std::ranges::max(own, {}, [&](auto label) { return std::ranges::count(own, label); })});
        }
    }
    std::ranges::sort(squares, {}, [](const auto& each) { return std::pair{each.index.second, each.index.first}; });
    return squares;
}

std::string draw_topic_map(const FloorWords& floor, const Topics& latest, const Palette& palette,
                           std::span<const Landmark> landmarks) {
    const std::vector<MappedSquare> squares = map_topics(floor, latest);
    if (squares.empty()) return "";
    const auto corner = [&](std::int64_t column, std::int64_t row) {
        return Point{floor.origin().x + floor.side() * column, floor.origin().y + floor.side() * row};
    };
    const auto [first_column, first_row] = squares.front().index;
    std::vector<Point> corners;
    std::map<std::uint32_t, std::string> paths;  // In squares, from the first.
    for (std::size_t i = 0, run = 1; i < squares.size(); i += std::exchange(run, 1)) {
        const auto [column, row] = squares[i].index;
        const std::uint32_t rgb = palette.rgb(squares[i].topic);
        while (i + run < squares.size() && squares[i + run].index == FloorWords::Index{column + run, row} &&
               palette.rgb(squares[i + run].topic) == rgb)
            ++run;
        paths[rgb] += fmt::format("M{} {}h{}v1h-{}z", column - first_column, row - first_row, run, run);
        corners.insert(corners.end(), {corner(column, row), corner(column + static_cast<std::int64_t>(run), row + 1)});
    }

    Chart chart{corners};
    chart.grid();
    chart.draw(
        fmt::format(R"svg(<g shape-rendering="crispEdges" transform="translate({0})scale({1:.6g},-{1:.6g})">)svg",
                    chart.point(corner(first_column, first_row)), chart.scale() * floor.side()));
    for (const auto& [rgb, path] : paths) chart.draw(fmt::format(R"(<path fill="{}" d="{}"/>)", css_colour(rgb), path));
    chart.draw("</g>");
    std::vector<Point> places;
    for (const Landmark& landmark : landmarks) places.push_back(landmark.place);
    chart.mark(start_symbol, {&floor.origin(), 1});
    chart.mark({"Summary image", R"(<circle r="3.5" fill="#14262e" stroke="#fff" stroke-width="1.5"/>)"}, places);
    for (const auto& [place, name] : landmarks) chart.label(place, name);
    return chart.figure("The topics from above", "");
}

}  // namespace wrasse::report
