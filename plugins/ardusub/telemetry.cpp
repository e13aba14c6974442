#include "telemetry.hpp"

#include <fmt/core.h>

namespace wrasse::ardusub {
namespace {

struct Stream {
    std::uint32_t message;
    int hertz;
};

/// A heartbeat carries the mode, so a quick one shows the sooner that the pilot has taken over.
constexpr std::array<Stream, 6> streams{{{MAVLINK_MSG_ID_ATTITUDE_QUATERNION, 50},
                                         {MAVLINK_MSG_ID_GLOBAL_POSITION_INT, 20},
                                         {MAVLINK_MSG_ID_HEARTBEAT, 10},
                                         {MAVLINK_MSG_ID_RC_CHANNELS, 10},
                                         {MAVLINK_MSG_ID_SYS_STATUS, 2},
                                         {MAVLINK_MSG_ID_NAMED_VALUE_FLOAT, 2}}};

/// The first became the next two in ArduSub 4.7.
constexpr std::array<std::string_view, 5> parameter_names{"SYSID_MYGCS", "MAV_GCS_SYSID", "MAV_GCS_SYSID_HI",
                                                          "FS_PILOT_INPUT", "FS_LEAK_ENABLE"};

constexpr Time link_timeout = 1s;
constexpr Time parameter_timeout = 3s;
constexpr std::size_t most_news = 64;
constexpr std::size_t most_strangers = 64;

template <class T>
void append(std::vector<T>& queue, T item) {
    if (queue.size() == most_news) queue.erase(queue.begin());
    queue.push_back(std::move(item));
}

/// Whether a later reading has overtaken this one. A clock that goes back by a second or more has been restarted.
bool is_overtaken(std::uint32_t milliseconds, std::uint32_t& newest) {
    if (milliseconds < newest && newest - milliseconds < 1000) return true;
    newest = milliseconds;
    return false;
}

std::string name_of(const Telemetry::Vehicle& vehicle) {
    return fmt::format("vehicle {} at {}", vehicle.system, vehicle.peer.name());
}

}  // namespace

void Telemetry::hear(const Packet& packet, Time now) {
    const mavlink_message_t& message = packet.message;
    const Vehicle sender{message.sysid, message.compid, packet.from};
    if (message.msgid == MAVLINK_MSG_ID_HEARTBEAT) {
        const auto heartbeat = unpack(mavlink_msg_heartbeat_decode, message);
        if (heartbeat.type == MAV_TYPE_SUBMARINE && heartbeat.autopilot == MAV_AUTOPILOT_ARDUPILOTMEGA)
            meet(sender, now);
        const bool is_ours = sender.system == settings_.system_id && sender.component == own_component;
        if (heartbeat.type == MAV_TYPE_GCS && !is_ours && vehicle_ && sender.peer == vehicle_->peer) {
            ground_station_ = now;
        }
    }
    if (sender == vehicle_) hear_vehicle(message, now);
}

void Telemetry::meet(const Vehicle& sender, Time now) {
    if (sender == vehicle_) return;
    if (!vehicle_ && (settings_.vehicle_id == 0 || settings_.vehicle_id == sender.system)) return adopt(sender, now);
    if (strangers_.size() == most_strangers && !strangers_.contains(sender)) return;
    Stranger& stranger = strangers_.try_emplace(sender, Stranger{now}).first->second;
    // A vehicle whose router restarts sends from a new port. One that has spoken while ours did is another.
    const bool may_be_ours = vehicle_ && heard_ <= stranger.met && sender.system == vehicle_->system &&
                             sender.peer.host == vehicle_->peer.host;
    if (may_be_ours && now - heard_ > link_timeout) {
        strangers_.erase(sender);
        adopt(sender, now);
    } else if (!may_be_ours && !std::exchange(stranger.was_named, true)) {
        tell({fmt::format("ignoring {}; if that is the one to use, set 'link' or 'vehicle_id'", name_of(sender))});
    }
}

void Telemetry::adopt(const Vehicle& vehicle, Time now) {
    vehicle_ = vehicle;
    met_ = now;
    parameters_.clear();
    ++state_.interventions;
    asking_ = Interval{1s};
    tell({"listening to " + name_of(vehicle), false});
}

void Telemetry::hear_vehicle(const mavlink_message_t& message, Time now) {
    heard_ = now;
    ++counts_[message.msgid];
    switch (message.msgid) {
        case MAVLINK_MSG_ID_HEARTBEAT: {
            const auto heartbeat = unpack(mavlink_msg_heartbeat_decode, message);
            const Mode mode{heartbeat.custom_mode};
            const bool armed = (heartbeat.base_mode & MAV_MODE_FLAG_SAFETY_ARMED) != 0;
            state_.interventions += mode != state_.mode || armed != state_.armed;
            state_.mode = mode;
            state_.armed = armed;
            heartbeat_ = now;
            return;
        }
        case MAVLINK_MSG_ID_ATTITUDE_QUATERNION:
            return hear_attitude(unpack(mavlink_msg_attitude_quaternion_decode, message), now);
        case MAVLINK_MSG_ID_GLOBAL_POSITION_INT: {
            const auto position = unpack(mavlink_msg_global_position_int_decode, message);
            if (!has_gauge_ || is_overtaken(position.time_boot_ms, depth_ms_)) return;
            state_.depth = {{position.relative_alt / -1000.0}, now};
            return append(news_.depths, state_.depth);
        }
        case MAVLINK_MSG_ID_SYS_STATUS: {
            const auto status = unpack(mavlink_msg_sys_status_decode, message);
            health_.battery = status.battery_remaining < 0 ? -1 : std::min(status.battery_remaining / 100.0, 1.0);
            health_.voltage = status.voltage_battery == UINT16_MAX ? 0 : status.voltage_battery / 1000.0;
            // Without its gauge, ArduSub reports a depth of 0.
            has_gauge_ = status.onboard_control_sensors_present == 0 ||
                         (status.onboard_control_sensors_health & MAV_SYS_STATUS_SENSOR_ABSOLUTE_PRESSURE) != 0;
            return;
        }
        case MAVLINK_MSG_ID_RC_CHANNELS:
            return hear_sticks(unpack(mavlink_msg_rc_channels_decode, message), now);
        case MAVLINK_MSG_ID_STATUSTEXT:
            return hear_text(unpack(mavlink_msg_statustext_decode, message));
        case MAVLINK_MSG_ID_PARAM_VALUE: {
            const auto answer = unpack(mavlink_msg_param_value_decode, message);
            return hear_parameter(text_of(answer.param_id), answer.param_value);
        }
        case MAVLINK_MSG_ID_NAMED_VALUE_FLOAT: {
            const auto named = unpack(mavlink_msg_named_value_float_decode, message);
            return hear_value(text_of(named.name), named.value);
        }
        default:
            return;
    }
}

void Telemetry::hear_attitude(const mavlink_attitude_quaternion_t& attitude, Time now) {
    const Quaternion q{attitude.q2, attitude.q3, attitude.q4, attitude.q1};
    const Vector3 rates{attitude.rollspeed, attitude.pitchspeed, attitude.yawspeed};
    const bool is_sound =
        std::abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.1 && std::isfinite(rates.x + rates.y + rates.z);
    if (!is_sound || is_overtaken(attitude.time_boot_ms, attitude_ms_)) return;
    // A first covariance of -1 is how ROS says "not measured".
    state_.attitude = {{.header = {.frame_id = "base_link"},
                        .orientation = flipped(q),
                        .angular_velocity = flipped(rates),
                        .linear_acceleration_covariance = {-1}},
                       now};
    append(news_.attitudes, state_.attitude);
}

/// The pilot's MANUAL_CONTROL is not routed to us, but its effect on the channels is. We never move the vertical stick
/// (3) or the sideways one (6), and never pull the forward one (5) back.
void Telemetry::hear_sticks(const mavlink_rc_channels_t& channels, Time now) {
    constexpr int play = 50;
    const auto travel = [](int pulse) { return pulse >= 800 && pulse <= 2200 ? pulse - neutral_pulse : 0; };
    state_.interventions += std::abs(travel(channels.chan3_raw)) > play ||
                            std::abs(travel(channels.chan6_raw)) > play || travel(channels.chan5_raw) < -play;
    if (channels.chan5_raw == neutral_pulse) state_.at_rest = now;
}

void Telemetry::hear_text(const mavlink_statustext_t& status) {
    std::string text{text_of(status.text)};
    // ArduSub repeats this only every 20 s, and a hull that has leaked stays wet.
    const bool is_leak = text.starts_with("Leak Detected");
    health_.leak = health_.leak || is_leak;
    if (!is_leak && status.severity > MAV_SEVERITY_WARNING) return;
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
    tell({"the vehicle says: " + text});
}

void Telemetry::hear_parameter(std::string_view name, float value) {
    if (std::ranges::count(parameter_names, name) == 0) return;
    if (name == "FS_LEAK_ENABLE" && value == 0 && parameter(name) != value) {
        tell({"the vehicle's FS_LEAK_ENABLE is 0, so it will not report a leak"});
    }
    parameters_[std::string{name}] = value;
}

void Telemetry::hear_value(std::string_view name, float value) {
    if (name == "InputHold") holds_input_ = value != 0;
    if (name == "RollPitch") sticks_lean_ = value != 0;
    if (name == "PilotGain" && value >= 0.05F && value <= 1 && std::abs(value - state_.gain) > 0.005) {
        state_.gain = value;
        tell({fmt::format("the pilot's gain is {:.0f}%, and the speed changes with it", 100 * value)});
    }
}

void Telemetry::ask(Speaker& speaker, Time now) {
    if (!vehicle_ || !asking_.due(now)) return;
    // A restart, or a ground station that connects, sets the rates back.
    for (const auto [message, hertz] : streams) {
        if (2 * counts_[message] > hertz) continue;
        command(speaker, MAV_CMD_SET_MESSAGE_INTERVAL, static_cast<float>(message), 1e6F / static_cast<float>(hertz));
    }
    counts_.clear();
    // Every time, since the answer to someone else's change may not be routed to us.
    for (const std::string_view name : parameter_names) {
        mavlink_param_request_read_t request{-1, vehicle_->system, vehicle_->component};
        name.copy(request.param_id, sizeof request.param_id);
        speaker.say(mavlink_msg_param_request_read_encode_status, request);
    }
}

void Telemetry::command(Speaker& speaker, MAV_CMD command, float first, float second) const {
    speaker.say(mavlink_msg_command_long_encode_status, {.param1 = first,
                                                         .param2 = second,
                                                         .command = static_cast<std::uint16_t>(command),
                                                         .target_system = vehicle_->system,
                                                         .target_component = vehicle_->component});
}

std::optional<float> Telemetry::parameter(std::string_view name) const {
    const auto found = parameters_.find(name);
    return found == parameters_.end() ? std::nullopt : std::optional{found->second};
}

std::string Telemetry::silence(Time now) const {
    if (!vehicle_) return "no ArduSub vehicle is heard; check the tether, and that 'link' is where the vehicle sends";
    if (now - heard_ > link_timeout || now - heartbeat_ > heartbeat_timeout) return name_of(*vehicle_) + " is silent";
    return "";
}

std::string Telemetry::hindrance(Time now) const {
    if (std::string reason = silence(now); !reason.empty()) return reason;
    const char* const name = parameter("MAV_GCS_SYSID") ? "MAV_GCS_SYSID" : "SYSID_MYGCS";
    const std::optional<float> lowest = parameter(name);
    const float id = settings_.system_id;
    if (lowest && (id < *lowest || id > std::max(*lowest, parameter("MAV_GCS_SYSID_HI").value_or(0)))) {
        return fmt::format("the vehicle's {} is {}, so it ignores sticks from system {}; set 'system_id' to {}", name,
                           *lowest, id, *lowest);
    }
    if (parameter("FS_PILOT_INPUT") == 0) {
        return "the vehicle's FS_PILOT_INPUT is 0, so it would not stop if this program died; set it to 2";
    }
    if (!(lowest && parameter("FS_PILOT_INPUT")) && now - met_ < parameter_timeout) {
        return "the vehicle has not yet sent its parameters";
    }
    if (!has_gauge_) return "the vehicle's depth gauge is missing or has failed";
    if (holds_input_) return "the pilot's input hold is on, so neutral sticks would not stop the vehicle; turn it off";
    if (sticks_lean_) return "the pilot has switched the sticks to roll and pitch; switch them back";
    return "";
}

Health Telemetry::health(Time now) const {
    Health health = health_;
    const std::string reason = silence(now);
    health.link = reason.empty();
    health.detail = reason;
    health.ground_station = now - ground_station_ <= heartbeat_timeout;
    return health;
}

void Telemetry::tell(Notice notice) { append(news_.notices, std::move(notice)); }

}  // namespace wrasse::ardusub
