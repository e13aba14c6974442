#pragma once

#include <wrasse/message.hpp>

#include <limits>
#include <optional>

namespace wrasse::mission {

/// Keeps a vehicle above the bottom: it rises at once over what the altimeter finds, and comes down gently after.
struct Clearance {
    double bottom = std::numeric_limits<double>::infinity();  ///< Its depth
    double deepest = bottom;                                  ///< That the vehicle may go
    double speed_limit = 0;
    bool blind = false;

    /// `altitude` is empty when unknown, and infinite when the bottom is out of range. `run` is the ground just
    /// covered.
    void update(double minimum, double depth, std::optional<double> altitude, double run, double dt);
};
WRASSE_MESSAGE(Clearance, "wrasse_msgs/Clearance", "What is known of the bottom", bottom, deepest, speed_limit, blind);

}  // namespace wrasse::mission
