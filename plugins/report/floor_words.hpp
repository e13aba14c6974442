#pragma once

#include "common/downward_camera.hpp"

#include <wrasse/messages/topics.hpp>

#include <array>
#include <map>
#include <optional>
#include <random>

namespace wrasse::report {

/// A sample of the words seen on each square of the sea floor. Topics drift, so it keeps words for the final model to
/// label. Its memory is bounded: when the ground outgrows it, the squares double in side.
class FloorWords {
public:
    static constexpr int squares_along_tile = 8;
    static constexpr std::size_t most_tiles = 768;

    struct Square {
        static constexpr std::size_t capacity = 24;

        std::array<std::uint16_t, capacity> words{};
        std::array<std::uint8_t, capacity> labels{};  ///< As given, for topics that come with no model.
        std::uint32_t seen = 0;

        std::size_t size() const { return std::min<std::size_t>(seen, capacity); }
    };
    using Tile = std::array<std::array<Square, squares_along_tile>, squares_along_tile>;  ///< By column, then row.
    using Index = std::pair<std::int64_t, std::int64_t>;

    explicit FloorWords(const common::DownwardCamera& camera);

    /// The pose must be usable.
    void add(const Topics& frame, const Pose& pose);

    const common::DownwardCamera& camera() const { return camera_; }
    double side() const { return side_; }  ///< Of a square, in metres.
    const std::map<Index, Tile>& tiles() const { return tiles_; }

    /// Of the square (0, 0), at its least x and y.
    const Point& origin() const { return origin_; }

private:
    void put(Index square, std::uint16_t word, std::uint8_t label);
    void coarsen();

    common::DownwardCamera camera_;
    double side_;
    Point origin_;
    std::optional<Point> last_;
    std::map<Index, Tile> tiles_;
    std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same dive gives the same page.
};

}  // namespace wrasse::report
