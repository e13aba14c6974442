#pragma once

#include <wrasse/messages/geometry.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/messages/topics.hpp>

#include <optional>
#include <vector>

#include "series.hpp"

namespace wrasse::report {

/// All that exploration made of one frame.
struct Observation {
    std::int64_t time = 0;  ///< ns
    Frame frame{};
    Image image{};
    Topics topics{};
    Surprise surprise{};
    Summary summary{};
    double speed = 0;
    std::optional<Point> place{};  ///< Of the vehicle, if it is known.
};

inline constexpr double slow_speed = 0.5;

/// Whether the robot is in a slow-down. One ends only well above the speed that began it, so wavering counts once.
inline bool lingers(bool was_lingering, double speed) { return speed < (was_lingering ? 0.8 : slow_speed); }

/// The course of a dive in bounded memory.
struct DiveLog {
    void add(const Observation& observation);

    Observation latest;
    Frame first_frame;
    std::int64_t first_time = 0;
    std::uint64_t frames = 0;
    std::uint64_t slow_frames = 0;
    std::uint64_t slowdowns = 0;
    bool is_lingering = false;
    Series q;
    Series speed;
    std::vector<Series> topics;  ///< Each one's share of the view.
};

}  // namespace wrasse::report
