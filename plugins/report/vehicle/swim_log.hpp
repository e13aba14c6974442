#pragma once

#include "postures.hpp"
#include "series.hpp"
#include "track.hpp"

#include <optional>

namespace wrasse::report {

/// What is known of a vehicle at one moment.
struct VehicleState {
    std::int64_t time = 0;  ///< ns
    Quaternion attitude{};
    std::optional<double> depth{};
    std::optional<Point> place{};
    std::optional<double> speed{};  ///< m/s, forward through the water
    std::optional<double> v{};      ///< The speed asked for, 0 to 1
    std::optional<Target> target{};
    std::optional<FlipperCommand> flippers{};
};

/// A quantity, and what it should have been.
struct Controlled {
    Series actual;
    Series target;
};

/// A stretch for which the vehicle was asked to linger.
struct Pause {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    Point place{};  ///< Where it was slowest.
    double speed = 0;
};

/// How a vehicle swam, in bounded memory. Angles are in degrees.
class SwimLog {
public:
    static constexpr std::size_t most_pauses = 100;

    explicit SwimLog(double cruising_speed) : cruise(cruising_speed) {}

    /// States come at a steady rate. Values that no sensor could give are left out.
    void add(const VehicleState& state);

    double cruise;  ///< m/s at v = 1
    std::optional<std::int64_t> begin;
    std::int64_t end = 0;
    Controlled roll, pitch, depth, speed;
    Controlled heading;  ///< Unwrapped: turns add up.
    Series squared_depth_error;
    Series roll_error;  ///< Its size.
    Track track;
    std::vector<Pause> pauses;  ///< The longest, in order of time.
    std::size_t pause_count = 0;
    Postures postures;

private:
    void add_attitude(const Quaternion& q, const std::optional<Target>& target);
    void follow_pause(double v, const Point& place, double pace);

    double yaw_ = 0;
    std::optional<Pause> pause_;                ///< The one under way.
    std::optional<std::int64_t> last_counted_;  ///< When that pause began.
};

}  // namespace wrasse::report
