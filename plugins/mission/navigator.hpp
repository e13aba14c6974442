#pragma once

#include "clearance.hpp"
#include "course.hpp"

#include <wrasse/messages/control.hpp>
#include <wrasse/messages/geometry.hpp>

namespace wrasse::mission {

/// All that the navigator carries from one step to the next.
struct Passage {
    std::uint32_t version = 1;
    bool started = false;
    Progress progress{};
    double leg_time = 0;
    double leg_distance = 0;  ///< Along the leg's heading
    Target goal{};            ///< The leg's, before any clearance
    double speed = 0;         ///< m/s, as reckoned
    Point position{};
    Clearance clearance{};
};
WRASSE_MESSAGE(Passage, "wrasse_msgs/Passage", "A vehicle's place on its course", version, started, progress, leg_time,
               leg_distance, goal, speed, position, clearance);

/// Follows a course by dead reckoning: the speed that it orders, along the heading that the IMU gives.
class Navigator {
public:
    struct Settings {
        double cruise = 0;                  ///< m/s at v = 1
        std::optional<double> clearance{};  ///< Empty without an altimeter
        double shallowest = 0;              ///< The clearance lifts the vehicle no higher
    };
    struct Readings {
        Quaternion attitude{};
        double depth = 0;
        std::optional<double> range{};  ///< Down the body's z axis
        double v = 0;                   ///< The speed asked for
    };
    struct Orders {
        Target target{};
        double v = 0;
    };

    explicit Navigator(Course course) : course_{std::move(course)} {}

    Orders step(const Readings& readings, const Settings& settings, double dt);
    /// The vehicle is being kept still. A course that has not begun will begin from wherever it is let go.
    void wait();

    Passage passage;

private:
    void begin_leg(std::uint32_t index);

    Course course_;
};

}  // namespace wrasse::mission
