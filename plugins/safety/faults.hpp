/// What can go wrong on a dive, and what each vehicle does about it.
#pragma once

#include <wrasse/messages/safety.hpp>

#include <array>

namespace wrasse::safety {

/// Of two actions, the lesser prevails. As the answer to a fault, `go` ignores it.
enum class Action : std::uint8_t {
    stop = Permit::stop,
    surface = Permit::surface,
    hold = Permit::hold,
    go = Permit::go
};

/// Indexes `rules`, and every PerFault.
struct Fault {
    enum Kind : std::uint8_t {
        camera,
        target,
        state,
        non_finite,
        attitude,
        long_hold,
        idle,
        depth,
        time,
        end,
        battery,
        leak,
        link,
        station,
        pilot,
        restart,
        count
    };
};

template <class T>
using PerFault = std::array<T, Fault::count>;

struct Rule {
    const char* param;
    const char* doc;
    Action aqua;
    Action bluerov2;
};

/// Aqua sinks when it stops and has no operator within reach, so it never stops by itself. A BlueROV2 floats, and has a
/// pilot to hand back to.
inline constexpr PerFault<Rule> rules{{
    {"on_camera", "When the images are stale or frozen", Action::hold, Action::hold},
    {"on_target", "When the mission's target or speed is stale", Action::hold, Action::hold},
    {"on_state", "When the attitude or the depth is stale", Action::hold, Action::stop},
    {"on_non_finite", "When an input is not finite, or not possible", Action::hold, Action::hold},
    {"on_attitude", "Past `max_tilt_deg`", Action::hold, Action::stop},
    {"on_long_hold", "After holding for `max_hold_s`", Action::surface, Action::go},
    {"on_idle", "When the mission has asked for no speed for `max_idle_s`", Action::surface, Action::go},
    {"on_depth", "Past `max_depth_m`", Action::surface, Action::surface},
    {"on_time", "After `max_mission_s`", Action::surface, Action::hold},
    {"on_end", "When the mission is done", Action::surface, Action::hold},
    {"on_battery", "Under `min_battery` or `min_voltage`", Action::surface, Action::surface},
    {"on_leak", "When the vehicle reports a leak", Action::surface, Action::surface},
    {"on_link", "When the link to the vehicle is lost", Action::surface, Action::stop},
    {"on_station", "When the operator's ground station is lost", Action::go, Action::surface},
    {"on_pilot", "When a pilot takes over", Action::stop, Action::stop},
    {"on_restart", "When the run begins under water, unarmed", Action::surface, Action::go},
}};

}  // namespace wrasse::safety
