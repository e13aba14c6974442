#pragma once

#include <vector>

#include "album.hpp"
#include "page.hpp"

namespace wrasse::report {

/// What was seen: the dive in figures, the summary (Fig. 5), the dive over time, and the topics (Fig. 4).
std::vector<Section> exploration_sections(const DiveLog& log, const Album& album);

/// Where the frames came from, as plain text.
std::string footage_name(const DiveLog& log);

}  // namespace wrasse::report
