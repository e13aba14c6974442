#pragma once

#include "faults.hpp"

#include <wrasse/messages/control.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>

#include <optional>
#include <string>

namespace wrasse::safety {

template <class T>
struct Reading {
    const T* message = nullptr;  ///< The newest, however old
    Time time{};
};

struct Readings {
    Time now{};
    Reading<Target> target{};
    Reading<Speed> speed{};
    Reading<Imu> imu{};
    Reading<Depth> depth{};
    Reading<Health> health{};
    std::optional<Reading<Image>> image{};  ///< Nothing in a graph without a camera
    bool done = false;
};

/// What the readings show. A value is there only if it is fresh and sound.
struct Findings {
    PerFault<std::string> faults{};  ///< The cause of each, or empty
    std::optional<Target> target{};
    std::optional<double> v{};
    std::optional<double> heading{};
    std::optional<double> depth{};
};

/// Finds the faults that show in a vehicle's readings, whether or not it is armed.
class Watch {
public:
    struct Limits {
        double max_depth;
        double max_tilt_deg;
        double min_battery;
        double min_voltage;
        Time camera;
        Time frozen;
        Time target;
        Time state;
    };

    explicit Watch(const Limits& limits) : limits_{limits} {}

    Findings inspect(const Readings& readings);

private:
    void inspect_mission(const Readings& readings, Findings& findings) const;
    void inspect_state(const Readings& readings, Findings& findings) const;
    void inspect_health(const Readings& readings, Findings& findings);
    std::string inspect_camera(const Reading<Image>& image, Time now);

    Limits limits_;
    std::optional<Time> battery_low_since_;
    std::optional<Time> last_image_;
    Time last_new_picture_{};
    std::size_t fingerprint_ = 0;
};

}  // namespace wrasse::safety
