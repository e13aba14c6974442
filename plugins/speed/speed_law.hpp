#pragma once

#include <wrasse/message.hpp>

namespace wrasse::speed {

/// Eq. 5 with its sign corrected, so that speed falls as the normalised surprise `q` rises. Half speed is at q = 0.5.
double speed_for(double q, double gamma);

/// Keeps a vehicle from stalling. Below half speed its view barely changes, so a surprise could last for ever.
struct StallGuard {
    std::int64_t slow_for = 0;   ///< Nanoseconds for which the speed asked for has been below half.
    std::int64_t last_time = 0;  ///< Nanoseconds.
    bool slow = false;

    /// Returns `v`, or half speed once `v` has stayed below that for `patience`.
    double limit(double v, Time time, Time patience);
};
WRASSE_MESSAGE(StallGuard, "wrasse_speed/StallGuard", "How long the vehicle has been slow", slow_for, last_time, slow);

}  // namespace wrasse::speed
