#include "pilotage.hpp"

#include <fmt/core.h>

namespace wrasse::ardusub {
namespace {

constexpr Time state_timeout = 500ms;
constexpr Time preparation_timeout = 5s;
/// How often a stop is sent, as nothing acknowledges it. The silence that follows lets ArduSub's failsafes work.
constexpr int farewell_count = 3;
/// Ignores all but the position. ArduSub 4.0 and 4.1 drop a target whose x or y is marked ignored.
constexpr std::uint16_t depth_mask = 0x0DF8;

std::uint32_t milliseconds_of(Time time) { return static_cast<std::uint32_t>(time / 1ms); }

}  // namespace

Pilotage::Pilotage(const Settings& settings)
    : settings_{settings},
      telemetry_{settings.telemetry},
      station_{settings.telemetry.system_id, own_component},
      bystander_{static_cast<std::uint8_t>(settings.telemetry.system_id == 254 ? 253 : 254), own_component} {}

void Pilotage::order(const Orders& orders) {
    orders_ = orders;
    if (orders.action == Permit::stop) {
        // Here and not in step(), so that a stop counts however soon the next permit follows.
        if (std::exchange(phase_, Phase::idle) != Phase::idle && must_disarm_) farewells_ = farewell_count;
        return let_go();
    }
    const auto& [roll, pitch, heading, depth, hold_depth] = orders.target;
    if (orders.action > Permit::go || !std::isfinite(roll + pitch + heading + depth + orders.v)) {
        orders_.expiry = long_ago;
    }
    if (orders.action != Permit::go) orders_.v = 0;
    if (orders.action == Permit::surface) orders_.target = {};
}

Messages Pilotage::step(Time now) {
    telemetry_.ask(station_, now);
    const bool is_permitted = orders_.action != Permit::stop && now < orders_.expiry;
    if (is_permitted && phase_ == Phase::idle && farewells_ == 0) {
        phase_ = Phase::preparing;
        permitted_ = now;
        had_mode_ = said_contested_ = false;
    }
    if (is_permitted && phase_ == Phase::preparing) prepare(now);
    if (phase_ == Phase::commanding) watch_pilot();

    if (is_permitted && phase_ == Phase::commanding && can_steer(now)) {
        steer(now);
    } else {
        let_go();
        if (farewells_ > 0) say_farewell(now);
    }
    if (beating_.due(now)) helm_ ? station_.beat(MAV_TYPE_GCS) : bystander_.beat(MAV_TYPE_ONBOARD_CONTROLLER);

    Messages messages = station_.take();
    std::ranges::copy(bystander_.take(), std::back_inserter(messages));
    return messages;
}

void Pilotage::prepare(Time now) {
    const Telemetry::State& state = telemetry_.state();
    const bool has_mode = state.mode == Mode::alt_hold;
    const std::string hindrance = telemetry_.hindrance(now);
    if (now - permitted_ > preparation_timeout) {
        const char* const failure = has_mode ? "the vehicle would not arm" : "the vehicle would not enter ALT_HOLD";
        return give_up(Phase::refused, hindrance.empty() ? failure : hindrance);
    }
    if (!hindrance.empty()) return;
    if (std::exchange(had_mode_, has_mode) && !has_mode)
        return give_up(Phase::yielded, "the vehicle has left ALT_HOLD");
    if (!has_mode && !settings_.set_mode) {
        return give_up(Phase::refused, "the vehicle is not in ALT_HOLD; choose Depth Hold first, or set 'set_mode'");
    }
    if (!state.armed && !settings_.arm) {
        return give_up(Phase::refused, "the vehicle is disarmed; arm it at the ground station first, or set 'arm'");
    }

    if (has_mode && state.armed) {
        phase_ = Phase::commanding;
        interventions_ = state.interventions;
    } else if (requesting_.due(now)) {
        if (!has_mode) {
            return telemetry_.command(station_, MAV_CMD_DO_SET_MODE, MAV_MODE_FLAG_CUSTOM_MODE_ENABLED,
                                      static_cast<float>(Mode::alt_hold));
        }
        // Or the failsafes would disarm it again at once, and any stick left from before would move it.
        station_.beat(MAV_TYPE_GCS);
        send_sticks(0, 0);
        telemetry_.command(station_, MAV_CMD_COMPONENT_ARM_DISARM, 1);
        must_disarm_ = true;
    }
}

void Pilotage::watch_pilot() {
    const Telemetry::State& state = telemetry_.state();
    if (state.interventions == interventions_) return;
    give_up(Phase::yielded, !state.armed ? "the vehicle has been disarmed"
                            : state.mode != Mode::alt_hold
                                ? "the vehicle has left ALT_HOLD"
                                : "the pilot has moved a stick, or the vehicle's link has restarted");
}

void Pilotage::give_up(Phase phase, const std::string& reason) {
    phase_ = phase;
    reason_ = reason;
    if (phase == Phase::yielded) must_disarm_ = false;
    telemetry_.tell({fmt::format("not commanding the vehicle, as {}", reason)});
}

bool Pilotage::can_steer(Time now) const {
    const Telemetry::State& state = telemetry_.state();
    const bool knows_state = now - std::min(state.attitude.time, state.depth.time) <= state_timeout;
    // ArduSub needs nothing from us to climb but a depth to start from.
    const bool can_surface = orders_.action == Permit::surface && state.depth.time != long_ago;
    return telemetry_.hindrance(now).empty() && (knows_state || can_surface);
}

void Pilotage::steer(Time now) {
    constexpr double dt = to_seconds(period);
    const Telemetry::State& state = telemetry_.state();
    const Target& target = orders_.target;
    const Imu& imu = state.attitude.value;
    const double heading = heading_of(imu.orientation);
    const bool is_surfacing = orders_.action == Permit::surface;
    if (!helm_) {
        helm_.emplace(settings_.helm, state.depth.value.depth);
        eased_ = now;
    }
    farewells_ = 0;

    std::int16_t yaw = 0;
    if (settings_.attitude_targets && !is_surfacing) {
        send_attitude(attitude_of(target.roll, target.hold_depth ? 0 : target.pitch, target.heading), now);
    } else if (!is_surfacing) {
        yaw = helm_->yaw(target.heading - heading, imu.angular_velocity.z, state.gain, dt);
    }
    const std::int16_t forward = helm_->forward(orders_.v);
    watch_stick(forward, now);
    send_sticks(forward, yaw);
    send_depth(helm_->depth(target, orders_.v, state.depth.value.depth, dt), now);
}

/// ArduSub obeys whichever sticks came last, so a joystick at rest takes turns with ours.
void Pilotage::watch_stick(std::int16_t forward, Time now) {
    if (forward < 100) eased_ = now;
    if (telemetry_.state().at_rest - eased_ > 1s && !std::exchange(said_contested_, true)) {
        telemetry_.tell(
            {"the vehicle's forward stick is not the one sent; if the ground station's joystick is still enabled, "
             "disable it"});
    }
}

void Pilotage::let_go() {
    if (helm_) farewells_ = farewell_count;
    helm_.reset();
}

/// Even when the pilot has taken over: ArduSub keeps the last sticks and targets that it had.
void Pilotage::say_farewell(Time now) {
    const Telemetry::State& state = telemetry_.state();
    --farewells_;
    send_sticks(0, 0);
    if (state.mode == Mode::alt_hold && now - state.depth.time <= state_timeout)
        send_depth(state.depth.value.depth, now);
    if (settings_.attitude_targets) send_attitude(attitude_of(0, 0, heading_of(state.attitude.value.orientation)), now);
    if (phase_ == Phase::idle && must_disarm_) {
        // In any other mode, the pilot has just taken it.
        if (state.mode == Mode::alt_hold) telemetry_.command(station_, MAV_CMD_COMPONENT_ARM_DISARM, 0);
        must_disarm_ = farewells_ > 0;
    }
}

void Pilotage::send_sticks(std::int16_t forward, std::int16_t yaw) {
    station_.say(mavlink_msg_manual_control_encode_status,
                 {.x = forward, .z = neutral_z, .r = yaw, .target = telemetry_.vehicle()->system});
}

void Pilotage::send_depth(double depth, Time now) {
    station_.say(mavlink_msg_set_position_target_global_int_encode_status,
                 {.time_boot_ms = milliseconds_of(now),
                  .alt = static_cast<float>(-depth),
                  .type_mask = depth_mask,
                  .target_system = telemetry_.vehicle()->system,
                  .target_component = telemetry_.vehicle()->component,
                  .coordinate_frame = MAV_FRAME_GLOBAL_RELATIVE_ALT});
}

void Pilotage::send_attitude(const Quaternion& attitude, Time now) {
    const auto [x, y, z, w] = flipped(attitude);
    station_.say(mavlink_msg_set_attitude_target_encode_status,
                 {.time_boot_ms = milliseconds_of(now),
                  .q = {static_cast<float>(w), static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)},
                  .target_system = telemetry_.vehicle()->system,
                  .target_component = telemetry_.vehicle()->component,
                  .type_mask = ATTITUDE_TARGET_TYPEMASK_THROTTLE_IGNORE});
}

Health Pilotage::health(Time now) const {
    Health health = telemetry_.health(now);
    const std::string hindrance = phase_ == Phase::refused ? reason_ : telemetry_.hindrance(now);
    health.link = hindrance.empty();
    health.pilot = phase_ == Phase::yielded;
    health.detail = health.pilot ? reason_ : hindrance;
    return health;
}

}  // namespace wrasse::ardusub
