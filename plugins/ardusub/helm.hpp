#pragma once

#include "protocol.hpp"

#include <wrasse/messages/control.hpp>

namespace wrasse::ardusub {

/// Turns a target and a speed into what ALT_HOLD takes: a forward stick, a yaw stick and a depth.
class Helm {
public:
    struct Settings {
        /// The forward stick at which the thrusters begin to turn, and that for v = 1, at the usual gain.
        int least_stick = 125;
        int cruise_stick = 500;
        double cruise = 0.45;           ///< m/s at v = 1
        double max_turn = 30 * degree;  ///< rad/s
        double max_climb = 0.3;         ///< m/s, up or down
    };

    /// `depth` is where the vehicle is.
    Helm(const Settings& settings, double depth) : settings_{settings}, depth_{depth} {}

    std::int16_t forward(double v) const;
    /// Positive turns to the right. `error` is the target less the heading, and `rate` is the heading's.
    std::int16_t yaw(double error, double rate, double gain, double dt);
    /// Moves at no more than `max_climb`, so that the last one sent is always near the vehicle. `measured` may be
    /// stale.
    double depth(const Target& target, double v, double measured, double dt);

private:
    Settings settings_;
    double depth_;
    /// The travel before the yaw stick does anything: 100 on recent firmware, and up to 400 on older with a low gain.
    double dead_zone_ = 100;
};

}  // namespace wrasse::ardusub
