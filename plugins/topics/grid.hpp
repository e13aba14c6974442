#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace wrasse::topics {

/// The index of a cell within its frame.
using CellIndex = std::uint16_t;
inline constexpr CellIndex no_cell = 0xffff;

/// Sorts the words of one frame into square cells, which are numbered row by row, leaving out the empty ones.
/// Cells are aligned to the origin, so that grids of the same side agree on where a cell is.
class Grid {
public:
    struct Place {
        std::int64_t column;
        std::int64_t row;
    };

    /// Words spread so widely that their bounding box would have more than 65,535 cells get cells of twice the side,
    /// as often as needed. Throws std::invalid_argument for a position that is not finite.
    Grid(std::span<const float> x, std::span<const float> y, float side);

    float side() const { return side_; }

    /// Where each cell is.
    const std::vector<Place>& places() const { return places_; }

    /// The cell at a place, or `no_cell`.
    CellIndex at(Place place) const;

    /// With the words sorted by cell: where each cell ends, and where each word has gone.
    const std::vector<std::uint32_t>& ends() const { return ends_; }
    const std::vector<std::uint32_t>& slots() const { return slots_; }

private:
    float side_;
    Place corner_{};
    std::int64_t columns_ = 0;
    std::int64_t rows_ = 0;
    std::vector<CellIndex> box_;
    std::vector<Place> places_;
    std::vector<std::uint32_t> ends_;
    std::vector<std::uint32_t> slots_;
};

}  // namespace wrasse::topics
