#pragma once

#include "link.hpp"

#include <wrasse/messages/safety.hpp>
#include <wrasse/messages/sensors.hpp>

#include <optional>

namespace wrasse::ardusub {

/// Our component's number. A ground station's is 190 or 240.
inline constexpr std::uint8_t own_component = MAV_COMP_ID_ONBOARD_COMPUTER;

template <class T>
struct Timed {
    T value{};
    Time time = long_ago;  ///< Of its arrival
};

struct Notice {
    std::string text;
    bool is_warning = true;
};

/// What the graph has not yet been told.
struct News {
    std::vector<Timed<Imu>> attitudes;
    std::vector<Timed<Depth>> depths;
    std::vector<Notice> notices;
};

/// Chooses one vehicle among all that a link carries, asks it for what is needed, and keeps what it says.
/// Nothing that it sends can move the vehicle, or counts with ArduSub as a sign of its ground station.
class Telemetry {
public:
    struct Settings {
        std::uint8_t system_id = 255;  ///< Ours
        std::uint8_t vehicle_id = 0;   ///< 0 for the first that is heard
    };

    struct Vehicle {
        std::uint8_t system;
        std::uint8_t component;
        Peer peer;

        auto operator<=>(const Vehicle&) const = default;
    };

    struct State {
        Mode mode = Mode::manual;
        bool armed = false;
        /// Counts changes of mode, arming and address, and sticks that cannot be ours.
        std::uint64_t interventions = 0;
        double gain = usual_gain;
        /// When the vehicle last showed its forward stick at rest.
        Time at_rest = long_ago;
        Timed<Imu> attitude;
        Timed<Depth> depth;
    };

    explicit Telemetry(const Settings& settings) : settings_{settings} {}

    void hear(const Packet& packet, Time now);
    /// Call often. Once a second, it asks again for whatever is missing.
    void ask(Speaker& speaker, Time now);

    const std::optional<Vehicle>& vehicle() const { return vehicle_; }
    const State& state() const { return state_; }
    /// Why the vehicle is not heard; empty if it is.
    std::string silence(Time now) const;
    /// Why sticks would be ignored or unsafe, whatever the mode; empty if they would not.
    std::string hindrance(Time now) const;
    /// `link` says only whether the vehicle is heard.
    Health health(Time now) const;
    News take_news() { return std::exchange(news_, {}); }
    void tell(Notice notice);

    void command(Speaker& speaker, MAV_CMD command, float first, float second = 0) const;

private:
    struct Stranger {
        Time met;
        bool was_named = false;
    };

    void meet(const Vehicle& sender, Time now);
    void adopt(const Vehicle& vehicle, Time now);
    void hear_vehicle(const mavlink_message_t& message, Time now);
    void hear_attitude(const mavlink_attitude_quaternion_t& attitude, Time now);
    void hear_sticks(const mavlink_rc_channels_t& channels, Time now);
    void hear_text(const mavlink_statustext_t& status);
    void hear_parameter(std::string_view name, float value);
    void hear_value(std::string_view name, float value);
    std::optional<float> parameter(std::string_view name) const;

    Settings settings_;
    std::optional<Vehicle> vehicle_;
    std::map<Vehicle, Stranger> strangers_;
    Time met_ = long_ago;
    Time heard_ = long_ago;
    Time heartbeat_ = long_ago;
    Time ground_station_ = long_ago;
    Interval asking_{1s};
    /// For each kind of message, how many have come since the last asking.
    std::map<std::uint32_t, int> counts_;
    std::map<std::string, float, std::less<>> parameters_;
    std::uint32_t attitude_ms_ = 0;
    std::uint32_t depth_ms_ = 0;
    bool has_gauge_ = true;
    bool holds_input_ = false;
    bool sticks_lean_ = false;
    State state_;
    Health health_;
    News news_;
};

}  // namespace wrasse::ardusub
