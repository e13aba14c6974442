#include "dive_log.hpp"

#include <cmath>

namespace wrasse::report {

void DiveLog::add(const Observation& observation) {
    const Array<float>& shares = observation.topics.distribution;
    if (frames++ == 0) {
        first_frame = observation.frame;
        first_time = observation.time;
        topics.resize(shares.size());
    }
    latest = observation;
    q.add(observation.time, observation.surprise.q);
    speed.add(observation.time, observation.speed);
    for (std::size_t k = 0; k < topics.size(); ++k) {
        topics[k].add(observation.time, k < shares.size() && std::isfinite(shares[k]) ? shares[k] : 0);
    }

    if (observation.speed < slow) {
        ++slow_frames;
        slowdowns += !std::exchange(is_lingering, true);
    } else if (observation.speed > resumed) {
        is_lingering = false;
    }
}

}  // namespace wrasse::report
