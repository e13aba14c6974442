#include "dive_log.hpp"

#include <cmath>
#include <utility>

namespace wrasse::report {

void DiveLog::add(const Observation& observation) {
    const Array<float>& shares = observation.topics.distribution;
    if (frames++ == 0) {
        first_frame = observation.frame;
        first_time = observation.time;
    }
    if (shares.size() > topics.size()) topics.resize(shares.size(), topics.empty() ? Series{} : topics[0].zeroed());
    latest = observation;
    q.add(observation.time, observation.surprise.q);
    speed.add(observation.time, observation.speed);
    for (std::size_t k = 0; k < topics.size(); ++k) {
        topics[k].add(observation.time, k < shares.size() && std::isfinite(shares[k]) ? shares[k] : 0);
    }

    slow_frames += observation.speed < slow_speed;
    const bool was_lingering = std::exchange(is_lingering, lingers(is_lingering, observation.speed));
    slowdowns += is_lingering && !was_lingering;
}

}  // namespace wrasse::report
