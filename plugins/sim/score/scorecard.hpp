#pragma once

#include "camera/cadence.hpp"
#include "camera/mount.hpp"

#include <wrasse/messages/control.hpp>
#include <wrasse/messages/score.hpp>

#include <bitset>
#include <optional>
#include <string>

namespace wrasse::sim {

/// What a level forward camera would truly see.
struct Outlook {
    double coral = 0;  ///< Share of the view
    double nearest = sight;
};
Outlook look_ahead(Reef& reef, const Placing& body);

/// The ground within 0.5 m of a track, to 0.1 m.
class Swath {
public:
    void extend(dvec2 place);
    /// Over the ground that a track of this length would cover without repeats.
    double new_share() const;

private:
    static constexpr int block = 32;
    std::map<std::pair<int, int>, std::bitset<block * block>> blocks_;
    std::size_t cells_ = 0;
    double length_ = 0;
    std::optional<dvec2> last_;
};

/// Judges a dive from ground truth. It has its own eyes, so no camera's settings can change a score.
class Scorecard {
public:
    /// `cruising_speed` is in m/s.
    Scorecard(std::uint64_t seed, double cruising_speed);

    /// `target` may be null.
    void observe(Time time, const Odometry& truth, const Target* target);
    std::map<std::string, double> metrics() const;
    Score score() const;

private:
    struct Sighting {
        bool passed = false;
        bool hovered = false;
    };

    void look_down(const Placing& body, bool slow);

    std::shared_ptr<Reef> reef_;
    double slow_speed_;
    Cadence frame_cadence_;
    Swath swath_;
    std::optional<dvec3> last_position_;
    std::optional<Time> last_touch_;
    Time start_{}, end_{}, last_under_way_{}, longest_halt_{}, depth_held_{};
    double distance_ = 0, squared_depth_error_ = 0, roll_ = 0, nearest_sum_ = 0;
    std::size_t frames_ = 0, over_10_ = 0, over_25_ = 0, rare_frames_ = 0;
    std::vector<Point> contacts_;
    std::map<std::pair<double, double>, Sighting> sightings_;  ///< By the object's place
};

}  // namespace wrasse::sim
