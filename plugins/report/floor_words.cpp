#include "floor_words.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wrasse::report {

/// At first a square holds a few words of one frame.
FloorWords::FloorWords(const common::DownwardCamera& camera)
    : camera_{camera},
      side_{std::exp2(std::round(std::log2(camera.altitude * std::tan(camera.field_of_view / 2) / 16)))} {}

void FloorWords::add(const Topics& frame, const Pose& pose) {
    const Point& here = pose.position;
    if (!last_) origin_ = here;
    // Or a hover would outvote every other pass. A coarse map must still hear from all the ground in a square.
    const double step = std::min(side_, camera_.altitude / 4);
    if (last_ && std::hypot(here.x - last_->x, here.y - last_->y) < step && !tiles_.empty()) return;
    last_ = here;

    const auto [x, y] = camera_.project(frame.words, pose, origin_);
    const std::size_t count = std::min({x.size(), y.size(), frame.words.ids.size(), frame.labels.size()});
    for (std::size_t i = 0; i < count; ++i) {
        if (!(std::hypot(x[i], y[i]) < 1e7)) continue;  // Further than a float can place it, or no number.
        put({std::floor(x[i] / side_), std::floor(y[i] / side_)}, frame.words.ids[i], frame.labels[i]);
        while (tiles_.size() > most_tiles) coarsen();
    }
}

/// Reservoir sampling.
void FloorWords::put(Index square, std::uint16_t word, std::uint8_t label) {
    static_assert(squares_along_tile == 1 << 3);
    const auto [column, row] = square;
    Square& kept = tiles_[{column >> 3, row >> 3}][column & 7][row & 7];
    const std::size_t slot = kept.seen < Square::capacity ? kept.seen : random_() % (kept.seen + 1);
    kept.seen += kept.seen < std::minstd_rand::max();
    if (slot >= Square::capacity) return;
    kept.words[slot] = word;
    kept.labels[slot] = label;
}

void FloorWords::coarsen() {
    side_ *= 2;
    for (const auto& [index, tile] : std::exchange(tiles_, {})) {
        for (int column = 0; column < squares_along_tile; ++column) {
            for (int row = 0; row < squares_along_tile; ++row) {
                const Square& square = tile[column][row];
                const Index larger{(index.first * squares_along_tile + column) >> 1,
                                   (index.second * squares_along_tile + row) >> 1};
                for (std::size_t i = 0; i < square.size(); ++i) put(larger, square.words[i], square.labels[i]);
            }
        }
    }
}

}  // namespace wrasse::report
