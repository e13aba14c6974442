#pragma once

#include <wrasse/message.hpp>

#include <utility>

namespace wrasse::sim {

/// Picks the first message of each period, so that sensors of one rate fire together, on an exact pose.
class Cadence {
public:
    bool due(Time time, double rate_hz) {
        const std::int64_t period = time / from_seconds(1 / rate_hz);
        return std::exchange(last_, period) != period;
    }

private:
    std::int64_t last_ = -1;
};

}  // namespace wrasse::sim
