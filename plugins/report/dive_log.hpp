#pragma once

#include <wrasse/messages/image.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/messages/topics.hpp>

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
};

/// The course of a dive in bounded memory.
struct DiveLog {
    static constexpr double slow = 0.5;     ///< Under this speed the robot has slowed down,
    static constexpr double resumed = 0.8;  ///< and above this one it has moved on.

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
