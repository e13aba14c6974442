#include "connection.hpp"

#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

namespace wrasse::ardusub {

/// Hears the vehicle. It is given no orders, so it cannot command it.
struct TelemetryNode : Node {
    static constexpr bool control = true;

    Output<Imu> imu{this, "imu", "Attitude and rates at 50 Hz, with x to the north; no acceleration"};
    Output<Depth> depth{this, "depth", "Depth at 20 Hz"};
    Output<Health> health{this, "health", "The link, the battery, a leak and who commands, at 10 Hz"};

    Param<std::string> link{this, "link", required,
                            "udpin:HOST:PORT to listen, udpout:HOST:PORT to call, or a serial port's path"};
    Param<int> baud{this, "baud", 115'200, "The serial port's speed"};
    Param<std::uint8_t> system_id{this, "system_id", 255, between(1, 255),
                                  "Ours. Sticks count only from the vehicle's SYSID_MYGCS (MAV_GCS_SYSID from 4.7)"};
    Param<std::uint8_t> vehicle_id{this, "vehicle_id", 0, "The vehicle's system id; 0 for the first that is heard"};

    std::optional<Connection> connection;
    Interval reporting{100ms};
    Time last_imu{-1};
    Time last_depth{-1};
    Time last_linked{};
    std::string said;

    void check() const override { Endpoint{*link, *baud}; }
    Pace pace() const override { return Pace::live; }
    void start() override { connect({}); }
    void tick() override { report(false); }
    void stop() override { connection.reset(); }

protected:
    void connect(Pilotage::Settings settings) {
        settings.telemetry = {*system_id, *vehicle_id};
        connection.emplace(Endpoint{*link, *baud}, settings);
        last_linked = now();
        set_timer(20ms);
    }

    /// Added to a time of the graph's, it gives the connection's.
    Time clock_offset() const { return Connection::now() - now(); }

    void report(bool to_command) {
        const News news = connection->take_news();
        const Time offset = clock_offset();
        for (const auto& [value, time] : news.attitudes)
            imu.send(value, last_imu = std::max(time - offset, last_imu + 1ns));
        for (const auto& [value, time] : news.depths)
            depth.send(value, last_depth = std::max(time - offset, last_depth + 1ns));
        for (const auto& [text, is_warning] : news.notices) is_warning ? warn(text) : note(text);

        const Health current = connection->health(to_command);
        if (reporting.due(now())) health.send(current);
        // Long enough for a first heartbeat and the parameters.
        constexpr Time patience = 3s;
        if (current.link) {
            last_linked = now();
            said.clear();
        } else if (now() - last_linked > patience && said != current.detail.view()) {
            warn(said = current.detail.view());
        }
    }
};
WRASSE_NODE(TelemetryNode, "ardusub.telemetry",
            "Reads an ArduSub vehicle's attitude, depth and health; never commands");

struct DriverNode : TelemetryNode {
    static constexpr Role role = Role::actuator;
    static constexpr Helm::Settings usual{};

    // These never go stale in the graph's eyes, since the dead-man timer judges them by their own times.
    Latest<Permit> permit{this, "permit", forever, "The supervisor's, without which nothing moves; a feedback edge"};
    Latest<Target> target{this, "target", forever, "The heading, and the depth or pitch, to hold; a feedback edge"};
    Latest<Speed> speed{this, "speed", forever, "The forward speed; a feedback edge"};

    Param<bool> arm{this, "arm", false, "Arm the vehicle when a permit comes, and disarm it at the stop"};
    Param<bool> set_mode{this, "set_mode", false, "Put the vehicle in ALT_HOLD when a permit comes"};
    Param<bool> attitude_targets{this, "attitude_targets", false,
                                 "Send roll, pitch and heading as a target. Older firmware then holds no depth"};
    Param<int> cruise_stick{this, "cruise_stick", usual.cruise_stick, between(1, 1000),
                            "The forward stick at v = 1. The pilot's gain scales it"};
    Param<int> least_stick{this, "least_stick", usual.least_stick, between(0, 1000),
                           "The forward stick at which the thrusters begin to turn"};
    Param<double> cruise{this, "cruise_m_s", usual.cruise, between(0.01, 3),
                         "The speed that `cruise_stick` gives, by which a pitch becomes a rate of depth"};
    Param<double> max_turn{this, "max_turn_deg_s", 30.0, between(1, 90), "The fastest turn"};
    Param<double> max_climb{this, "max_climb_m_s", usual.max_climb, between(0.01, 1), "The fastest climb or dive"};

    void check() const override {
        TelemetryNode::check();
        if (*least_stick > *cruise_stick)
            throw std::invalid_argument{"'least_stick' is above 'cruise_stick'; lower it"};
    }

    void start() override {
        connect({.helm = {*least_stick, *cruise_stick, *cruise, *max_turn * degree, *max_climb},
                 .arm = *arm,
                 .set_mode = *set_mode,
                 .attitude_targets = *attitude_targets});
    }

    void tick() override {
        if (permit) connection->order(orders());
        report(true);
    }

private:
    Orders orders() const {
        const auto expiry = [&](Time sent) { return std::min(sent, now()) + Permit::lifetime + clock_offset(); };
        if (permit->action == Permit::surface) return {.action = Permit::surface, .expiry = expiry(permit.time())};
        if (!target || !speed) return {.action = permit->action};
        return {permit->action, *target, speed->v, expiry(std::min({permit.time(), target.time(), speed.time()}))};
    }
};
WRASSE_NODE(DriverNode, "ardusub.driver", "Flies an ArduSub vehicle, such as a BlueROV2, in ALT_HOLD over MAVLink");

}  // namespace wrasse::ardusub
