#include "firmware.hpp"

namespace wrasse::ardusub {
namespace {

constexpr std::uint8_t vehicle_system = 1;
constexpr std::uint8_t station_system = 255;
constexpr Time pilot_timeout = 3s;
constexpr std::uint16_t position_ignored = 0b111;
/// Shares of a stick's travel. The yaw stick's does not shrink with the gain, as in older and less forgiving firmware.
constexpr double yaw_dead_zone = 0.1;
constexpr double climb_dead_zone = 0.1;
constexpr double full_turn_rate = 45 * 4.5 * degree;
constexpr double full_climb_rate = 1;
constexpr double surface_depth = 0.15;

double beyond(double dead_zone, double travel) {
    return std::copysign(std::max(std::abs(travel) - dead_zone, 0.0) / (1 - dead_zone), travel);
}

}  // namespace

Firmware::Firmware(double depth, const Body::Sea& sea)
    : body_{depth, sea},
      // ATTITUDE_QUATERNION comes only when it is asked for.
      streams_{{MAVLINK_MSG_ID_HEARTBEAT, Interval{1s}},
               {MAVLINK_MSG_ID_SYS_STATUS, Interval{500ms}},
               {MAVLINK_MSG_ID_GLOBAL_POSITION_INT, Interval{333ms}}},
      depth_target_{depth} {}

void Firmware::take_over(Mode mode, bool armed) {
    pilot_has_joystick_ = true;
    sticks_ = {.z = neutral_z};
    enter(mode, armed);
}

void Firmware::enter(Mode mode, bool armed) {
    if (mode == mode_ && armed == armed_) return;
    mode_ = mode;
    armed_ = armed;
    depth_target_ = body_.depth();
    heading_target_ = body_.heading();
}

void Firmware::hear(const mavlink_message_t& message) {
    const bool is_station = message.sysid == station_system;
    if (message.msgid == MAVLINK_MSG_ID_HEARTBEAT && is_station) {
        last_station_ = time_;
    } else if (message.msgid == MAVLINK_MSG_ID_MANUAL_CONTROL && is_station) {
        const auto sticks = unpack(mavlink_msg_manual_control_decode, message);
        if (sticks.target != vehicle_system) return;
        // A pilot who has taken over keeps the joystick while the driver says farewell.
        pilot_has_joystick_ = pilot_has_joystick_ && mode_ != Mode::alt_hold;
        sticks_ = sticks;
        last_sticks_ = last_station_ = time_;
    } else if (message.msgid == MAVLINK_MSG_ID_SET_POSITION_TARGET_GLOBAL_INT) {
        const auto target = unpack(mavlink_msg_set_position_target_global_int_decode, message);
        if (mode_ == Mode::alt_hold && (target.type_mask & position_ignored) == 0 && std::isfinite(target.alt)) {
            depth_target_ = -target.alt;
        }
    } else if (message.msgid == MAVLINK_MSG_ID_COMMAND_LONG) {
        const auto command = unpack(mavlink_msg_command_long_decode, message);
        autopilot_.say(mavlink_msg_command_ack_encode_status,
                       {.command = command.command, .result = static_cast<std::uint8_t>(obey(command))});
    } else if (message.msgid == MAVLINK_MSG_ID_PARAM_REQUEST_READ) {
        answer(text_of(unpack(mavlink_msg_param_request_read_decode, message).param_id));
    }
}

MAV_RESULT Firmware::obey(const mavlink_command_long_t& command) {
    const float first = command.param1;
    const float second = command.param2;
    if (command.command == MAV_CMD_COMPONENT_ARM_DISARM) {
        enter(mode_, first == 1);
        return MAV_RESULT_ACCEPTED;
    }
    if (command.command == MAV_CMD_SET_MESSAGE_INTERVAL && first >= 0 && first < 256 && second >= 1) {
        streams_.insert_or_assign(static_cast<std::uint32_t>(first),
                                  Interval{from_seconds(std::min(second / 1e6, 60.0))});
        return MAV_RESULT_ACCEPTED;
    }
    for (const Mode mode : {Mode::alt_hold, Mode::surface, Mode::manual}) {
        if (command.command != MAV_CMD_DO_SET_MODE || second != static_cast<float>(mode)) continue;
        enter(mode, armed_);
        return MAV_RESULT_ACCEPTED;
    }
    return MAV_RESULT_UNSUPPORTED;
}

void Firmware::answer(std::string_view parameter) {
    const std::map<std::string_view, float> values{
        {"SYSID_MYGCS", station_system}, {"FS_PILOT_INPUT", 2}, {"FS_LEAK_ENABLE", 1}};
    if (!values.contains(parameter)) return;
    mavlink_param_value_t value{.param_value = values.at(parameter), .param_type = MAV_PARAM_TYPE_INT16};
    parameter.copy(value.param_id, sizeof value.param_id);
    autopilot_.say(mavlink_msg_param_value_encode_status, value);
}

Messages Firmware::advance_to(Time time) {
    for (; time_ + step <= time; time_ += step) {
        check_failsafes();
        body_.advance(control(), to_seconds(step));
    }
    for (auto& [message, interval] : streams_) {
        if (interval.due(time_)) send(message);
    }
    if (circumstances_.leak && leak_warning_.due(time_)) announce("Leak Detected");
    if (circumstances_.ground_station && station_beat_.due(time_)) station_.beat(MAV_TYPE_GCS);

    Messages messages = autopilot_.take();
    std::ranges::copy(station_.take(), std::back_inserter(messages));
    return messages;
}

void Firmware::check_failsafes() {
    if (circumstances_.ground_station) last_station_ = time_;
    if (circumstances_.ground_station && pilot_has_joystick_) last_sticks_ = time_;
    const bool lost_station = time_ - last_station_ > heartbeat_timeout;
    if (!armed_ || (!lost_station && time_ - last_sticks_ <= pilot_timeout)) return;
    announce(lost_station ? "MYGCS: 255, heartbeat lost" : "Lost manual control");
    sticks_ = {.z = neutral_z};
    enter(mode_, false);
    ++failsafes_;
}

Throttle Firmware::control() {
    constexpr double dt = to_seconds(step);
    if (!armed_) return {};
    Throttle throttle{travel(sticks_.x), -travel(sticks_.y), travel(2 * (sticks_.z - neutral_z)), -travel(sticks_.r)};
    if (mode_ == Mode::manual) return throttle;

    // The heading to hold is taken a moment after the stick is let go, when the turn has died away.
    double turn_rate = full_turn_rate * beyond(yaw_dead_zone, throttle.yaw);
    if (turn_rate != 0) last_turn_ = time_;
    if (time_ - last_turn_ < 250ms) heading_target_ = body_.heading();
    turn_rate += 3 * wrapped(heading_target_ - body_.heading());
    const double effort = 0.1 * turn_rate + 0.15 * (turn_rate - body_.turn_rate());
    throttle.yaw = effort + 0.06 * std::tanh(effort / 0.002);

    const double stick_climb = mode_ == Mode::surface ? 0.5 : full_climb_rate * beyond(climb_dead_zone, throttle.up);
    depth_target_ = std::max(depth_target_ - stick_climb * dt, surface_depth);
    const double climb_error =
        std::clamp(3 * (body_.depth() - depth_target_), -full_climb_rate, full_climb_rate) - body_.climb_rate();
    heave_trim_ = std::clamp(heave_trim_ + climb_error * dt, -0.3, 0.3);
    throttle.up = 3 * climb_error + heave_trim_;
    return throttle;
}

void Firmware::send(std::uint32_t message) {
    const auto milliseconds = static_cast<std::uint32_t>(time_ / 1ms);
    const auto pulse = [&](int stick) { return static_cast<std::uint16_t>(neutral_pulse + 400 * travel(stick)); };
    const Quaternion q = flipped(attitude_of(0, 0, body_.heading()));
    constexpr std::uint32_t gauge = MAV_SYS_STATUS_SENSOR_ABSOLUTE_PRESSURE;
    switch (message) {
        case MAVLINK_MSG_ID_HEARTBEAT:
            return autopilot_.say(mavlink_msg_heartbeat_encode_status,
                                  {.custom_mode = static_cast<std::uint32_t>(mode_),
                                   .type = MAV_TYPE_SUBMARINE,
                                   .autopilot = MAV_AUTOPILOT_ARDUPILOTMEGA,
                                   .base_mode = static_cast<std::uint8_t>(MAV_MODE_FLAG_CUSTOM_MODE_ENABLED |
                                                                          (armed_ ? MAV_MODE_FLAG_SAFETY_ARMED : 0))});
        case MAVLINK_MSG_ID_ATTITUDE_QUATERNION:
            return autopilot_.say(mavlink_msg_attitude_quaternion_encode_status,
                                  {.time_boot_ms = milliseconds,
                                   .q1 = static_cast<float>(q.w),
                                   .q4 = static_cast<float>(q.z),
                                   .yawspeed = static_cast<float>(-body_.turn_rate())});
        case MAVLINK_MSG_ID_GLOBAL_POSITION_INT:
            return autopilot_.say(
                mavlink_msg_global_position_int_encode_status,
                {.time_boot_ms = milliseconds, .relative_alt = static_cast<std::int32_t>(-1000 * body_.depth())});
        case MAVLINK_MSG_ID_SYS_STATUS:
            return autopilot_.say(
                mavlink_msg_sys_status_encode_status,
                {.onboard_control_sensors_present = gauge,
                 .onboard_control_sensors_enabled = gauge,
                 .onboard_control_sensors_health = gauge,
                 .voltage_battery = static_cast<std::uint16_t>(std::lerp(12'000, 16'800, circumstances_.battery)),
                 .current_battery = -1,
                 .battery_remaining = static_cast<std::int8_t>(std::lround(100 * circumstances_.battery))});
        case MAVLINK_MSG_ID_RC_CHANNELS:
            return autopilot_.say(mavlink_msg_rc_channels_encode_status,
                                  {.time_boot_ms = milliseconds,
                                   .chan3_raw = pulse(2 * (sticks_.z - neutral_z)),
                                   .chan4_raw = pulse(sticks_.r),
                                   .chan5_raw = pulse(sticks_.x),
                                   .chan6_raw = pulse(sticks_.y)});
        case MAVLINK_MSG_ID_NAMED_VALUE_FLOAT:
            return autopilot_.say(mavlink_msg_named_value_float_encode_status,
                                  {milliseconds, static_cast<float>(circumstances_.gain), "PilotGain"});
        default:
            return;
    }
}

void Firmware::announce(std::string_view text) {
    mavlink_statustext_t status{.severity = MAV_SEVERITY_CRITICAL};
    text.copy(status.text, sizeof status.text);
    autopilot_.say(mavlink_msg_statustext_encode_status, status);
}

}  // namespace wrasse::ardusub
