#pragma once

#include "page.hpp"
#include "swim_log.hpp"

#include <wrasse/messages/score.hpp>

#include <vector>

namespace wrasse::report {

/// Whether a log holds ground truth, or what the vehicle made of its own sensors.
enum class Evidence { truth, sensors };

/// The dive in figures, its map, the autopilot's work (Fig. 7) and the flippers (Fig. 6). The score may be empty.
std::vector<Section> vehicle_sections(const SwimLog& log, const Score& score, Evidence evidence);

}  // namespace wrasse::report
