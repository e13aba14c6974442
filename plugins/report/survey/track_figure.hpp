#pragma once

#include <wrasse/messages/survey.hpp>

#include <string>

namespace wrasse::report {

/// Markup: the track over its mosaic, with its scale, its assumptions and where it was lost. Empty if it has no fixes.
std::string track_figure(const Trajectory& trajectory);

}  // namespace wrasse::report
