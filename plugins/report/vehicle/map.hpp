#pragma once

#include "swim_log.hpp"

#include <wrasse/messages/score.hpp>

#include <string>

namespace wrasse::report {

/// Markup: the track from above, coloured by speed, with the pauses and the score's places. The track is not empty.
std::string draw_map(const SwimLog& log, const Score& score);

}  // namespace wrasse::report
