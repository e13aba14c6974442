#include "track.hpp"

#include <cmath>
#include <utility>

namespace wrasse::report {
namespace {

double apart(const Point& a, const Point& b) { return std::hypot(a.x - b.x, a.y - b.y); }

}  // namespace

void Track::add(const Point& place, double speed) {
    constexpr double least_step = 0.05;
    if (waypoints_.empty()) counted_to_ = place;
    if (apart(place, counted_to_) >= least_step) length_ += apart(place, std::exchange(counted_to_, place));

    append({place, speed, 1});
    while (waypoints_.size() > capacity) {
        spacing_ *= 1.5;
        for (const Waypoint& waypoint : std::exchange(waypoints_, {})) append(waypoint);
    }
}

/// The last waypoint moves on until it is far enough from the one before.
void Track::append(const Waypoint& waypoint) {
    if (waypoints_.size() < 2 || apart(waypoints_.back().place, waypoints_.end()[-2].place) >= spacing_) {
        waypoints_.push_back(waypoint);
    } else {
        Waypoint& last = waypoints_.back();
        last = {waypoint.place, last.speed_sum + waypoint.speed_sum, last.samples + waypoint.samples};
    }
}

}  // namespace wrasse::report
