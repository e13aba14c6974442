#include "autopilot.hpp"
#include "stock.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/messages/safety.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

namespace wrasse::aqua {
namespace {

// Each of these returns nothing for a message that is not finite, or that no working sensor could send.

std::optional<Inertial> plausible(const Imu& imu) {
    const auto vector = [](const Vector3& v) { return Eigen::Vector3d{v.x, v.y, v.z}; };
    const Eigen::Quaterniond attitude{imu.orientation.w, imu.orientation.x, imu.orientation.y, imu.orientation.z};
    const Inertial inertial{attitude.normalized(), vector(imu.angular_velocity), vector(imu.linear_acceleration)};
    // ROS marks a quantity that the sensor does not give with a first covariance of -1.
    const bool whole = imu.orientation_covariance[0] != -1 && imu.angular_velocity_covariance[0] != -1 &&
                       imu.linear_acceleration_covariance[0] != -1;
    const bool sound = whole && std::abs(attitude.norm() - 1) < 0.1 && inertial.rates.norm() < 20 &&
                       std::abs(inertial.specific_force.norm() - gravity) < 0.9 * gravity;
    return sound ? std::optional{inertial} : std::nullopt;
}

std::optional<double> plausible(const Depth& depth) {
    return depth.depth > -10 && depth.depth < 11'000 ? std::optional{depth.depth} : std::nullopt;
}

std::optional<double> plausible(const Speed& speed) {
    return std::isfinite(speed.v) ? std::optional{std::clamp(speed.v, 0.0, 1.0)} : std::nullopt;
}

std::optional<Target> plausible(Target target) {
    // Nearer the vertical, heading means nothing.
    constexpr double max_pitch = 70 * degree;
    if (!std::isfinite(target.roll + target.heading + (target.hold_depth ? target.depth : target.pitch))) return {};
    target.pitch = std::clamp(target.pitch, -max_pitch, max_pitch);
    return target;
}

}  // namespace

/// The ports, the timing and the checks on input that both control laws share.
struct AnyAutopilot : Node {
    static constexpr bool control = true;
    static constexpr Time period = 20ms;
    /// Several times the robot's wet weight, with some thrust to spare for attitude.
    static constexpr double blind_heave = 1;

    Latest<Imu> imu{this, "imu", 200ms, "Attitude, rates and acceleration"};
    Latest<Depth> depth{this, "depth", 500ms, "The pressure gauge's depth"};
    Latest<Target> target{this, "target", 1s, "The attitude and depth to hold"};
    Latest<Speed> speed{this, "speed", 1s, "Forward speed, as a fraction of cruising speed"};
    Latest<Permit> permit{this, "permit", Permit::lifetime, "With it, the robot can surface without its sensors",
                          optional};
    Output<BodyCommand> command{this, "command", "Efforts for the gait, at 50 Hz"};

    Time last_tick{};
    Time halted{};
    bool said_implausible = false;

    virtual BodyCommand steer(const Situation& situation, double dt) = 0;
    /// Whether the law holds a depth at rest.
    virtual bool hovers() const = 0;

    void start() override {
        last_tick = now();
        set_timer(period);
    }

    void tick() override {
        const Time elapsed = observed() - std::exchange(last_tick, observed());
        Situation situation{read(imu, "imu"), read(depth, "depth"), read(target, "target")};
        const std::optional<double> v = read(speed, "speed");
        if (situation.inertial && situation.depth && situation.target && v) {
            situation.v = *v;
            said_implausible = false;
        } else {
            halted += elapsed;
        }
        BodyCommand body = steer(situation, to_seconds(std::clamp(elapsed, Time{}, 3 * period)));
        if (permit && permit->action == Permit::surface && !(hovers() && situation.inertial && situation.depth)) {
            body.heave = blind_heave * (situation.inertial ? situation.inertial->up().z() : 1);
        }
        command.send(body);
    }

    void stop() override {
        command.send({});
        metric("halted_s", to_seconds(halted));
    }

private:
    template <class T>
    auto read(const Latest<T>& input, const std::string& name) -> decltype(plausible(*input)) {
        if (!input) return {};
        auto value = plausible(*input);
        if (!value && !std::exchange(said_implausible, true)) {
            warn("a message on '" + name +
                 "' is not finite or not possible; forward motion stops until a good one comes");
        }
        return value;
    }
};

struct AutopilotNode : AnyAutopilot {
    static constexpr Autopilot::Settings usual{};

    Param<double> cruise{this, "cruise_m_s", usual.cruise, between(0.05, 0.5), "The speed at v = 1", adjustable};
    Param<double> stroke_speed{this, "stroke_speed_m_s", usual.stroke_speed, between(0.2, 1),
                               "Calibration: this robot's steady speed with a stroke of 20 degrees at 2.5 Hz"};
    Param<double> max_turn_rate{
        this, "max_turn_rad_s", usual.max_turn_rate, between(0.05, 1), "The fastest turn to ask for", adjustable};
    Param<double> max_pitch{
        this,      "max_pitch_rad", usual.max_pitch, between(0, 0.8), "The steepest pitch with which to change depth",
        adjustable};
    Param<double> attitude_gain{this,
                                "attitude_gain",
                                usual.attitude_gain,
                                between(0.2, 2),
                                "Scales the attitude loops' gains; lower it if the robot trembles",
                                adjustable};
    Param<double> depth_gain{this,
                             "depth_gain",
                             usual.depth_gain,
                             between(0.2, 2),
                             "Scales the depth loop's gains; lower it if the robot bobs",
                             adjustable};

    Autopilot autopilot;

    BodyCommand steer(const Situation& situation, double dt) override {
        return autopilot.step(situation,
                              {*cruise, *stroke_speed, *max_turn_rate, *max_pitch, *attitude_gain, *depth_gain}, dt);
    }

    bool hovers() const override { return true; }

    Bytes save() const override { return cdr::encode(autopilot.state); }

    void restore(std::span<const std::byte> bytes) override {
        if (bytes.empty()) return;
        const auto state = cdr::decode<AutopilotState>(bytes);
        if (state.version != autopilot.state.version) {
            throw std::runtime_error{"the state is from another version of the node"};
        }
        autopilot.state = state;
    }
};
WRASSE_NODE(AutopilotNode, "aqua.autopilot", "Holds Aqua's speed, attitude and depth, from a hover to cruising");

struct StockAutopilotNode : AnyAutopilot {
    Param<double> depth_gain{this, "pitch_rad_per_m", 2.0, between(0, 20), "Pitch for each metre of depth error"};

    BodyCommand steer(const Situation& situation, double /*dt*/) override {
        return stock_autopilot(situation, *depth_gain);
    }

    bool hovers() const override { return false; }
};
WRASSE_NODE(StockAutopilotNode, "aqua.stock_autopilot", "The proportional control law that comes with the robot");

}  // namespace wrasse::aqua
