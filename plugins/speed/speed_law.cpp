#include "speed_law.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wrasse::speed {

double speed_for(double q, double gamma) { return 1 / (1 + std::exp(gamma * (q - 0.5))); }

double StallGuard::limit(double v, Time time, Time patience) {
    constexpr double half_speed = 0.5;
    const std::int64_t step = std::max<std::int64_t>(0, time.count() - std::exchange(last_time, time.count()));
    const bool was_slow = std::exchange(slow, v < half_speed);
    slow_for = slow && was_slow ? slow_for + step : 0;
    return Time{slow_for} >= patience ? std::max(v, half_speed) : v;
}

}  // namespace wrasse::speed
