#pragma once

#include "page.hpp"
#include "prediction_log.hpp"

#include <wrasse/messages/score.hpp>

#include <vector>

namespace wrasse::report {

/// The survey in figures (Table II), frames with their predictions (Fig. 4), and predictions over time. The score may
/// be empty.
std::vector<Section> steering_sections(const PredictionLog& log, const Score& score);

}  // namespace wrasse::report
