#pragma once

#include <wrasse/messages/geometry.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wrasse::report {

struct Symbol {
    const char* meaning;
    const char* svg;  ///< About the origin.
};
inline constexpr Symbol start_symbol{"Start", R"(<circle r="5.5" fill="#fff" stroke="#14262e" stroke-width="2.5"/>)"};
inline constexpr Symbol end_symbol{"End", R"(<path fill="#14262e" stroke="#fff" d="M-6-6H6V6H-6z"/>)"};

/// A sheet on which the world's x runs to the right and y up, at one scale. What is drawn later lies on top.
class Chart {
public:
    /// Large enough for all of `places`, of which there is at least one.
    explicit Chart(std::span<const Point> places);

    /// The grid's squares are as long as the scale bar.
    void grid();

    /// Of marks that would cover one another, only the first is drawn.
    void mark(const Symbol& symbol, std::span<const Point> places);

    /// Left out where there is no room.
    void label(const Point& place, std::string_view text);

    /// Adds markup in the sheet's own units.
    void draw(std::string_view svg) { svg_ += svg; }

    /// The sheet's units in a metre.
    double scale() const { return scale_; }

    /// A place in the sheet's units, as "x,y".
    std::string point(const Point& place) const;

    /// The legend ends with the symbols that were used.
    std::string figure(std::string_view description, std::string_view legend_html) const;

private:
    static constexpr double width = 1000;
    static constexpr double greatest_height = 600;
    static constexpr double margin = 52;
    static constexpr double least_span = 5;  ///< Metres.
    static constexpr std::size_t most_marks = 200;

    double x(const Point& place) const { return width / 2 + (place.x - centre_.x) * scale_; }
    double y(const Point& place) const { return height_ / 2 - (place.y - centre_.y) * scale_; }
    bool crowds(const Point& place, std::span<const Point> others, double across, double up) const;

    Point centre_;
    double scale_ = 1;
    double height_ = 0;
    std::string svg_;
    std::string legend_;
    std::vector<Point> labelled_;
};

}  // namespace wrasse::report
