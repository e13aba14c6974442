#pragma once
/// The pieces of markup that every section uses.

#include <wrasse/page.hpp>

#include <string>
#include <string_view>

namespace wrasse::report {

using page::count_text;
using page::counted;
using page::embed_jpeg;
using page::escape;
using page::fact;

/// For a headline: 7.5 m, 135 m or 5.02 km.
std::string distance_text(double metres);

/// As on a video player: 0:07.5, 12:05 or 1:02:03.
std::string clock_text(double seconds, int decimals = 0);

/// For a headline: 7.5 s, 12 min 5 s or 1 h 2 min.
std::string duration_text(double seconds);

/// A share from 0 to 1. Nothing but 0 reads as 0%.
std::string percent_text(double share);

}  // namespace wrasse::report
