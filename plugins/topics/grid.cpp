#include "grid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace wrasse::topics {
namespace {

struct Range {
    float low = std::numeric_limits<float>::max();
    float high = std::numeric_limits<float>::lowest();

    explicit Range(std::span<const float> values) {
        for (const float value : values) {
            if (!std::isfinite(value)) throw std::invalid_argument("the position of a word is not a finite number");
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }

    double first(double side) const { return std::floor(low / side); }

    /// Infinite so far from the origin that whole numbers of cells are no longer exact.
    double cells(double side) const {
        return std::max(-low, high) / side < 0x1p40 ? std::floor(high / side) - first(side) + 1 : HUGE_VAL;
    }
};

}  // namespace

Grid::Grid(std::span<const float> x, std::span<const float> y, float side) : side_(side), slots_(x.size()) {
    if (x.empty()) return;
    const Range across(x);
    const Range down(y);
    while (across.cells(side_) * down.cells(side_) > no_cell) side_ *= 2;
    const double left = across.first(side_);
    const double top = down.first(side_);
    corner_ = {static_cast<std::int64_t>(left), static_cast<std::int64_t>(top)};
    columns_ = static_cast<std::int64_t>(across.cells(side_));
    rows_ = static_cast<std::int64_t>(down.cells(side_));

    // A counting sort. Until its last step, a word's slot holds the word's square of the bounding box.
    const auto columns = static_cast<std::int32_t>(columns_);
    const auto rows = static_cast<std::int32_t>(rows_);
    const double divisor = side_;
    for (std::size_t i = 0; i < x.size(); ++i) {
        const auto column = std::min(static_cast<std::int32_t>(x[i] / divisor - left), columns - 1);
        const auto row = std::min(static_cast<std::int32_t>(y[i] / divisor - top), rows - 1);
        slots_[i] = row * columns + column;
    }
    std::vector<std::uint32_t> next(columns * rows);
    for (const std::uint32_t square : slots_) ++next[square];
    box_.assign(next.size(), no_cell);
    std::uint32_t end = 0;
    for (std::int32_t square = 0; square < columns * rows; ++square) {
        if (next[square] == 0) continue;
        box_[square] = static_cast<CellIndex>(places_.size());
        places_.push_back({corner_.column + square % columns, corner_.row + square / columns});
        const std::uint32_t size = std::exchange(next[square], end);
        end += size;
        ends_.push_back(end);
    }
    for (std::uint32_t& slot : slots_) slot = next[slot]++;
}

CellIndex Grid::at(Place place) const {
    const std::int64_t column = place.column - corner_.column;
    const std::int64_t row = place.row - corner_.row;
    return column >= 0 && column < columns_ && row >= 0 && row < rows_ ? box_[row * columns_ + column] : no_cell;
}

}  // namespace wrasse::topics
