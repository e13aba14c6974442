#pragma once

#include "body.hpp"
#include "protocol.hpp"

#include <map>

namespace wrasse::ardusub {

/// Stands in for ArduSub with its default parameters: its sticks, depth hold, failsafes and telemetry.
/// Its pilot has dived the vehicle, armed and in ALT_HOLD, and lets go of the joystick when other sticks come.
class Firmware {
public:
    static constexpr Time step = 5ms;

    /// What the pilot and the vehicle's hardware decide.
    struct Circumstances {
        double gain = usual_gain;
        double battery = 1;
        bool leak = false;
        bool ground_station = true;
    };

    Firmware(double depth, const Body::Sea& sea);

    void set(const Circumstances& circumstances) { circumstances_ = circumstances; }
    /// As at the ground station, after which the pilot has the joystick again.
    void take_over(Mode mode, bool armed);
    void hear(const mavlink_message_t& message);
    /// Takes the whole steps that fit before `time`, and returns what is then to be sent.
    Messages advance_to(Time time);

    const Body& body() const { return body_; }
    Mode mode() const { return mode_; }
    bool armed() const { return armed_; }
    double depth_target() const { return depth_target_; }
    double heading_target() const { return heading_target_; }
    int failsafes() const { return failsafes_; }

private:
    void enter(Mode mode, bool armed);
    MAV_RESULT obey(const mavlink_command_long_t& command);
    void answer(std::string_view parameter);
    void check_failsafes();
    Throttle control();
    void send(std::uint32_t message);
    void announce(std::string_view text);
    /// A stick's travel from -1 to 1, after the pilot's gain.
    double travel(int stick) const { return std::clamp(stick / 1000.0 * circumstances_.gain, -1.0, 1.0); }

    Body body_;
    Circumstances circumstances_;
    Speaker autopilot_{1, MAV_COMP_ID_AUTOPILOT1};
    Speaker station_{255, MAV_COMP_ID_MISSIONPLANNER};
    std::map<std::uint32_t, Interval> streams_;
    Interval station_beat_{1s};
    Interval leak_warning_{20s};
    Time time_{};
    Mode mode_ = Mode::alt_hold;
    bool armed_ = true;
    bool pilot_has_joystick_ = true;
    mavlink_manual_control_t sticks_{.z = neutral_z};
    Time last_sticks_{};
    Time last_station_{};
    Time last_turn_{};
    double depth_target_;
    double heading_target_ = 0;
    double heave_trim_ = 0;
    int failsafes_ = 0;
};

}  // namespace wrasse::ardusub
