#include "train/schedule.hpp"

#include <algorithm>
#include <cmath>

namespace wrasse::steering {

double Schedule::share_done(std::int64_t steps_done, double seconds) const {
    if (steps_done >= steps) return 1;
    const double by_time = minutes ? seconds / (60 * *minutes) : 0;
    return std::clamp(by_time, static_cast<double>(steps_done) / static_cast<double>(steps), 1.0);
}

double Schedule::rate_at(double share) const {
    constexpr double peak = 0.15, first = 0.04;
    if (!one_cycle) return learning_rate;
    return learning_rate * (share < peak ? std::lerp(first, 1.0, share / peak) : (1 - share) / (1 - peak));
}

}  // namespace wrasse::steering
