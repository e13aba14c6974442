/// One camera cannot tell how large things are. These find the metres in the odometry's unit, which drifts.
#pragma once

#include "trajectory/odometry.hpp"

#include <span>

namespace wrasse::survey {

/// From the camera's altitude at each station, in metres; NaN where it is unknown.
std::vector<ScaleClue> clues_from_altitudes(std::span<const Station> stations, std::span<const double> altitudes);

/// From the stretches over which the camera clearly rose and fell. `heights` is its z in metres; NaN where unknown.
std::vector<ScaleClue> clues_from_depth(std::span<const Station> stations, std::span<const double> heights);

struct Scales {
    std::vector<double> metres;  ///< In one unit, at each station
    double error = 0;            ///< The likely share by which they are wrong, on average along the way
};

/// Weighs the clues against the slow drift of the unit. With none, the error is infinite.
Scales smooth_scale(std::span<const Station> stations, std::vector<ScaleClue> clues);

}  // namespace wrasse::survey
