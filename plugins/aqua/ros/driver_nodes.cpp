#include "commander.hpp"

#include <wrasse/node.hpp>

#include <thread>

namespace wrasse::aqua {

struct TelemetryNode : Node {
    static constexpr bool control = true;
    /// Half the IMU's period, so that no reading is lost or waits long.
    static constexpr Time poll_period = 10ms;
    static constexpr Time health_period = 50ms;

    Output<Imu> imu{this, "imu", "Attitude, rates and acceleration, timed on arrival"};
    Output<Depth> depth{this, "depth", "The pressure gauge's depth"};
    Output<PoseStamped> state{this, "state", "The attitude and depth in the robot's own state, at x = y = 0"};
    Output<Health> health{this, "health", "The link and the battery, at 20 Hz"};

    Param<std::string> prefix{this, "namespace", "/aqua", "Of the robot's topics and services"};
    Param<std::string> imu_topic{this, "imu_topic", "/aqua/imu", "Its sensor_msgs/Imu"};
    Param<double> empty_dod{this, "empty_dod", 1.0, above(0),
                            "The robot's battery_dod when empty: 100 if a percentage"};

    std::shared_ptr<Telemetry> telemetry;
    std::optional<Errand> listening;
    std::int64_t last_health = -1;

    Pace pace() const override { return Pace::live; }

    void check() const override {
        check_name("namespace", *prefix);
        check_name("imu_topic", *imu_topic);
    }

    void start() override {
        telemetry = std::make_shared<Telemetry>(Telemetry::Settings{*prefix, *imu_topic, *empty_dod});
        listening.emplace(std::bind_front(&Telemetry::listen, telemetry));
        set_timer(poll_period);
    }

    void tick() override {
        Errand::check_alive();
        const Telemetry::News news = telemetry->take();
        const Time time = now();
        if (news.imu) imu.send(*news.imu, time);
        if (news.state) {
            depth.send({-news.state->position.z}, time);
            state.send({.header = {.frame_id = "world"}, .pose = *news.state}, time);
        }
        for (const std::string& warning : news.warnings) warn(warning);
        const std::int64_t period = time / health_period;
        if (std::exchange(last_health, period) != period) health.send(report(), time);
    }

    void stop() override {
        listening.reset();
        metric("connections", static_cast<double>(telemetry->connection()));
        if (telemetry->connection() == 0) warn("the robot was never heard: " + std::string{report().detail.view()});
    }

    virtual Health report() const { return telemetry->health(); }
};
WRASSE_NODE(TelemetryNode, "aqua.telemetry", "Listens to a real Aqua over ROS 1, and cannot command it");

struct DriverNode : TelemetryNode {
    static constexpr Role role = Role::actuator;

    Input<Permit> permit{this, "permit", "The supervisor's; a feedback edge"};
    Input<FlipperCommand> flippers{this, "flippers", "Strokes, for the robot's gait flexible-sine; a feedback edge",
                                   optional};
    Input<BodyCommand> command{this, "command", "Or efforts, for its gait hover-midoff; a feedback edge", optional};

    Param<double> max_age{this, "max_age_s", 0.25, between(0.05, 1), "The robot stops when its command is older"};
    Param<bool> zero_depth{this, "zero_depth", false, "Zero the gauge at the start, if it reads within 0.5 m of zero"};

    std::shared_ptr<Commander> commander;
    std::optional<Errand> attending;
    std::jthread transmitter;  ///< Last, so that the stop is sent before anything else is destroyed

    void check() const override {
        TelemetryNode::check();
        if (flippers.connected() == command.connected()) {
            throw std::invalid_argument{"connect either 'flippers', for our gait, or 'command', for the robot's"};
        }
    }

    void start() override {
        TelemetryNode::start();
        commander =
            std::make_shared<Commander>(Commander::Settings{*prefix, flippers.connected(), *zero_depth}, telemetry);
        attending.emplace(std::bind_front(&Commander::attend, commander));
        transmitter = std::jthread{std::bind_front(&Commander::transmit, commander)};
    }

    void process() override {
        if (permit && permit->action != Permit::stop && permit->action <= Permit::go) {
            commander->permit(Permit::lifetime - age_of(permit));
        } else if (permit) {
            commander->forbid();
        }
        if (flippers) commander->steer(*flippers, from_seconds(*max_age) - age_of(flippers));
        if (command) commander->steer(*command, from_seconds(*max_age) - age_of(command));
    }

    /// Braking takes a second, which the control thread must not wait for. The node's destruction does.
    void stop() override {
        commander->forbid();
        transmitter.request_stop();
        TelemetryNode::stop();
    }

    Health report() const override {
        Health heard = TelemetryNode::report();
        if (!heard.link) return heard;
        heard.detail = commander->trouble();
        heard.link = heard.detail == "";
        return heard;
    }

private:
    Time age_of(const auto& input) const { return std::max(now() - input.time(), Time{}); }
};
WRASSE_NODE(DriverNode, "aqua.driver", "Drives a real Aqua over ROS 1, while the supervisor permits it");

}  // namespace wrasse::aqua
