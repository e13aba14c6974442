#pragma once

#include "floor_words.hpp"
#include "palette.hpp"

#include <span>
#include <string>
#include <vector>

namespace wrasse::report {

struct MappedSquare {
    FloorWords::Index index;
    std::uint8_t topic;
};

/// The commonest topic of each square that was seen, under the model in `latest`. They come row by row.
std::vector<MappedSquare> map_topics(const FloorWords& floor, const Topics& latest);

struct Landmark {
    Point place;
    std::string name;
};

/// Markup: that map from above. The floor has at least one tile.
std::string draw_topic_map(const FloorWords& floor, const Topics& latest, const Palette& palette,
                           std::span<const Landmark> landmarks);

}  // namespace wrasse::report
