#pragma once

#include <vector>

#include "album.hpp"
#include "floor_words.hpp"
#include "page.hpp"

namespace wrasse::report {

/// What was seen: the dive in figures, the summary (Fig. 5), the dive over time, the topics (Fig. 4) and their map.
std::vector<Section> exploration_sections(const DiveLog& log, const Album& album, const FloorWords& floor);

/// Where the frames came from, as plain text.
std::string footage_name(const DiveLog& log);

}  // namespace wrasse::report
