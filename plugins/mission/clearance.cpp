#include "clearance.hpp"

#include <algorithm>
#include <utility>

namespace wrasse::mission {
namespace {

/// The remembered bottom falls away no more steeply than this, so that the tail clears what the altimeter has left.
constexpr double descent_slope = 0.3;
/// m/s, so that a vehicle at rest forgets a passing fish.
constexpr double forgetting_rate = 0.03;
/// As shares of the minimum clearance: the vehicle slows below the first, and below the second it stops to rise.
constexpr double slowing_altitude = 0.85;
constexpr double stopping_altitude = 0.5;

}  // namespace

void Clearance::update(double minimum, double depth, std::optional<double> altitude, double run, double dt) {
    if (!altitude) {
        // Only once: following the depth gauge's noise would ratchet the vehicle up to the surface.
        if (!std::exchange(blind, true)) deepest = std::min(bottom - minimum, depth);
        speed_limit = 0;
        return;
    }
    blind = false;
    bottom = std::min(depth + *altitude, bottom + descent_slope * run + forgetting_rate * dt);
    deepest = bottom - minimum;
    speed_limit =
        std::clamp((*altitude / minimum - stopping_altitude) / (slowing_altitude - stopping_altitude), 0.0, 1.0);
}

}  // namespace wrasse::mission
