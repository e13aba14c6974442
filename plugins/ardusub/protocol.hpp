/// MAVLink 2 as ArduSub speaks it, over the headers that mavgen makes.
#pragma once

#include <wrasse/messages/geometry.hpp>

#include <mavlink/common/mavlink.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>
#include <utility>
#include <vector>

namespace wrasse::ardusub {

using namespace std::chrono_literals;

/// A heartbeat's `custom_mode`.
enum class Mode : std::uint32_t { stabilize = 0, alt_hold = 2, surface = 9, manual = 19 };

/// MANUAL_CONTROL's z runs from 0 to 1000, where the other sticks run from -1000.
inline constexpr std::int16_t neutral_z = 500;
/// A stick's pulse width at rest, in microseconds.
inline constexpr int neutral_pulse = 1500;
/// The pilot's gain scales every stick. This is its value at power-up.
inline constexpr double usual_gain = 0.5;
/// After this long without a heartbeat, ArduSub and the driver both take its sender for lost.
inline constexpr Time heartbeat_timeout = 2500ms;
/// For the time of what has not happened yet.
inline constexpr Time long_ago = -24h;

inline constexpr double degree = std::numbers::pi / 180;

inline double wrapped(double angle) { return std::remainder(angle, 360 * degree); }

/// MAVLink's world is north-east-down and its body forward-right-down; ours are north-west-up and forward-left-up.
/// The change is half a turn about x, and so is its own inverse.
inline Quaternion flipped(const Quaternion& q) { return {q.x, -q.y, -q.z, q.w}; }
inline Vector3 flipped(const Vector3& v) { return {v.x, -v.y, -v.z}; }

inline double heading_of(const Quaternion& q) {
    return std::atan2(2 * (q.x * q.y + q.w * q.z), q.w * q.w + q.x * q.x - q.y * q.y - q.z * q.z);
}

/// A turn by `heading`, then `pitch`, then `roll`.
inline Quaternion attitude_of(double roll, double pitch, double heading) {
    const double cr = std::cos(roll / 2), cp = std::cos(pitch / 2), ch = std::cos(heading / 2);
    const double sr = std::sin(roll / 2), sp = std::sin(pitch / 2), sh = std::sin(heading / 2);
    return {sr * cp * ch - cr * sp * sh, cr * sp * ch + sr * cp * sh, cr * cp * sh - sr * sp * ch,
            cr * cp * ch + sr * sp * sh};
}

/// A text field has no terminator when it is full.
template <std::size_t N>
std::string_view text_of(const char (&field)[N]) {
    return {field, std::ranges::find(field, '\0')};
}

template <class Payload>
Payload unpack(void (*decode)(const mavlink_message_t*, Payload*), const mavlink_message_t& message) {
    Payload payload;
    decode(&message, &payload);
    return payload;
}

using Messages = std::vector<mavlink_message_t>;

/// One component of one system, which numbers its own messages.
class Speaker {
public:
    Speaker(std::uint8_t system, std::uint8_t component) : system_{system}, component_{component} {}

    template <class Payload>
    using Encode = std::uint16_t (*)(std::uint8_t, std::uint8_t, mavlink_status_t*, mavlink_message_t*, const Payload*);

    template <class Payload>
    void say(Encode<Payload> encode, const Payload& payload) {
        encode(system_, component_, &numbering_, &said_.emplace_back(), &payload);
    }
    void beat(MAV_TYPE type) {
        say(mavlink_msg_heartbeat_encode_status, {.type = static_cast<std::uint8_t>(type),
                                                  .autopilot = MAV_AUTOPILOT_INVALID,
                                                  .system_status = MAV_STATE_ACTIVE});
    }
    /// What was said since the last call.
    Messages take() { return std::exchange(said_, {}); }

private:
    std::uint8_t system_;
    std::uint8_t component_;
    mavlink_status_t numbering_{};
    Messages said_;
};

/// Says when a period has passed. The first call is always due.
class Interval {
public:
    explicit Interval(Time period) : period_{period} {}

    bool due(Time now) {
        if (now < next_) return false;
        next_ = now - next_ < period_ ? next_ + period_ : now + period_;
        return true;
    }

private:
    Time period_;
    Time next_ = long_ago;
};

}  // namespace wrasse::ardusub
