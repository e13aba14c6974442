#pragma once

#include <wrasse/messages/geometry.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace wrasse::report {

/// Where a vehicle went and how fast, in bounded memory. Waypoints are evenly spaced along the way, and grow further
/// apart as it lengthens.
class Track {
public:
    static constexpr std::size_t capacity = 4096;

    struct Waypoint {
        Point place;
        double speed_sum = 0;  ///< Over the samples since the waypoint before.
        double samples = 0;

        /// A mean over time, so that a pause shows even on a long stretch.
        double speed() const { return speed_sum / samples; }
    };

    /// Samples come at a steady rate.
    void add(const Point& place, double speed);

    /// The last is the latest place.
    std::span<const Waypoint> waypoints() const { return waypoints_; }
    /// In metres, without the jitter of a vehicle that stays in one place.
    double length() const { return length_; }

private:
    void append(const Waypoint& waypoint);

    std::vector<Waypoint> waypoints_;
    double spacing_ = 0.1;
    Point counted_to_;
    double length_ = 0;
};

}  // namespace wrasse::report
