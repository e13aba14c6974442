/// What passes between a vehicle's driver and its supervisor.
#pragma once

#include <wrasse/message.hpp>

namespace wrasse {

/// A driver sends this at 10 Hz or more, also while it hears nothing from the vehicle.
struct Health {
    bool link = false;    ///< The vehicle is heard, and nothing known keeps it from taking commands
    double battery = -1;  ///< The share of the charge that is left, 0 to 1; negative when unknown
    double voltage = 0;   ///< 0 when unknown
    bool leak = false;
    bool ground_station = false;  ///< The operator's own station is heard
    bool pilot = false;           ///< A person, or the vehicle's own failsafe, has taken over
    Text detail{};                ///< Why `link` is false or `pilot` is true, and what to do about it
};
WRASSE_MESSAGE(Health, "wrasse_msgs/Health", "A vehicle's link, battery and hull, and who commands it", link, battery,
               voltage, leak, ground_station, pilot, detail);

/// A driver moves nothing unless it has one of these that is younger than `lifetime` and is not `stop`.
struct Permit {
    static constexpr Time lifetime = std::chrono::milliseconds{500};

    static constexpr std::uint8_t stop = 0;
    /// The target is the surface. Whoever follows it and knows no depth or attitude climbs by thrust alone.
    static constexpr std::uint8_t surface = 1;
    /// The target is where the vehicle was, at no speed.
    static constexpr std::uint8_t hold = 2;
    /// The target and the speed are the mission's.
    static constexpr std::uint8_t go = 3;

    std::uint8_t action = stop;
    Text reason{};  ///< Why it is not `go`
};
WRASSE_MESSAGE(Permit, "wrasse_msgs/Permit", "What a vehicle may do: 0 stop, 1 surface, 2 hold, 3 follow its mission",
               action, reason);

}  // namespace wrasse
