#include "supervisor.hpp"

#include <wrasse/node.hpp>

#include <deque>

namespace wrasse::safety {

struct SupervisorNode : Node {
    static constexpr Role role = Role::supervisor;
    static constexpr Time period = 20ms;
    /// The place of `armed` among the parameters.
    static constexpr std::uint32_t armed_index = 1;

    enum class Vehicle : std::uint8_t { aqua, bluerov2 };
    /// The first four are those of Action.
    enum class Answer : std::uint8_t { stop, surface, hold, ignore, usual };

    // The deadlines are parameters, so the inputs themselves never go stale.
    Latest<Target> wanted_target{this, "target", forever, "The mission's target"};
    Latest<Speed> wanted_speed{this, "speed", forever, "The mission's speed"};
    Latest<Imu> imu{this, "imu", forever, "The vehicle's attitude"};
    Latest<Depth> depth{this, "depth", forever, "The pressure gauge's depth"};
    Latest<Health> health{this, "health", forever, "The driver's report"};
    Latest<Image> image{this, "image", forever, "The camera on which the mission depends", optional};
    Latest<Progress> progress{this, "progress", forever, "Says when the mission is done", optional};
    Output<Target> target{this, "target", "The target that may be followed, at 50 Hz; always finite"};
    Output<Speed> speed{this, "speed", "The speed that may be made; 0 unless the mission is in command"};
    Output<Permit> permit{this, "permit", "What the vehicle may do, for the driver, the autopilot and the mission"};

    Param<Vehicle> vehicle{this, "vehicle", required, one_of({"aqua", "bluerov2"}),
                           "Chooses the default actions: Aqua sinks when it stops, and a BlueROV2 floats"};
    Param<bool> armed{this, "armed", false, "Set by `wrasse ctl arm` and `disarm`, and never in a graph", adjustable};
    Param<double> arm_after{this,      "arm_after_s", 0.0, at_least(0), "The mission begins this long after arming",
                            adjustable};
    Param<double> arm_at_depth{this, "arm_at_depth", 0.0, at_least(0), "And only this many metres down", adjustable};
    Param<bool> preflight{this, "preflight", false, "Only judge readiness: nothing moves, even under water"};
    Param<double> max_depth{this, "max_depth_m", 30.0, above(0), "The greatest depth"};
    Param<double> max_tilt{this, "max_tilt_deg", 75.0, between(1, 180), "The greatest angle from upright"};
    Param<double> max_mission{this, "max_mission_s", 1800.0, above(0), "The longest mission, from its trigger"};
    Param<double> max_idle{this, "max_idle_s", 60.0, above(0), "The longest that a mission may ask for no speed"};
    Param<double> max_hold{this, "max_hold_s", 20.0, above(0), "The longest wait for a fault to pass"};
    Param<double> min_battery{this, "min_battery", 0.2, between(0, 1), "The least share of charge, for 2 s"};
    Param<double> min_voltage{this, "min_voltage", 0.0, at_least(0), "The least voltage, for 2 s"};
    Param<double> camera_age{this, "camera_s", 1.0, above(0), "The age at which an image is stale"};
    Param<double> frozen_age{this, "frozen_s", 2.0, above(0), "The longest that a camera may repeat one picture"};
    Param<double> target_age{this, "target_s", 0.5, above(0), "The age at which a target or a speed is stale"};
    Param<double> state_age{this, "state_s", 0.5, above(0), "The age at which an attitude or a depth is stale"};
    Param<double> surface{this, "surface_m", 0.3, at_least(0), "The depth to which the vehicle surfaces"};
    Param<double> submerged{this, "submerged_m", 1.0, above(0), "Deeper than this, the vehicle is surely under water"};
    std::deque<Param<Answer>> answers;

    std::optional<Watch> watch;
    std::optional<Supervisor> supervisor;
    bool was_armed = false;
    Time refused_at = -1h;
    std::optional<std::array<int, 4>> published;

    SupervisorNode() {
        for (const Rule& rule : rules) {
            answers.emplace_back(this, rule.param, Answer::usual,
                                 one_of({"stop", "surface", "hold", "ignore", "default"}), rule.doc);
        }
    }

    void check() const override {
        if (*surface >= *submerged || *surface >= *max_depth) {
            throw std::invalid_argument{"'surface_m' must be less than 'submerged_m' and 'max_depth_m'"};
        }
        if (answer_to(Fault::pilot) != Action::stop) {
            throw std::invalid_argument{"'on_pilot' can only be 'stop': the vehicle must not fight its pilot"};
        }
    }

    void start() override {
        if (*armed)
            throw std::invalid_argument{"a run cannot begin armed; leave 'armed' out, and use `wrasse ctl arm`"};
        PerFault<Action> actions{};
        for (std::size_t fault = 0; fault < Fault::count; ++fault) actions[fault] = answer_to(fault);
        watch.emplace(Watch::Limits{*max_depth, *max_tilt, *min_battery, *min_voltage, from_seconds(*camera_age),
                                    from_seconds(*frozen_age), from_seconds(*target_age), from_seconds(*state_age)});
        supervisor.emplace(Supervisor::Settings{actions, *vehicle == Vehicle::bluerov2, *surface, *submerged,
                                                from_seconds(*max_hold), from_seconds(*max_idle),
                                                from_seconds(*max_mission)});
        if (*preflight) supervisor->disarm();
        set_timer(period);
    }

    /// The trigger's parameters change one at a time, so only the setting of `armed` may read them.
    void adjusted() override {
        if (event().index != armed_index) return;
        // After a refusal the host puts the old value back, which is no order.
        if (now() - std::exchange(refused_at, -1h) < 100ms && *armed == was_armed) return;
        if (*armed) {
            refused_at = now();
            if (*preflight) throw std::runtime_error{"a preflight run cannot be armed"};
            supervisor->arm({from_seconds(*arm_after), *arm_at_depth}, now());
            refused_at = -1h;
        } else {
            supervisor->disarm();
        }
        was_armed = *armed;
        note(*armed ? "armed" : "disarmed");
    }

    void tick() override {
        Readings readings{now(), read(wanted_target), read(wanted_speed), read(imu), read(depth), read(health)};
        if (image.connected()) readings.image = read(image);
        readings.done = progress && progress->done;
        const Verdict verdict = supervisor->step(watch->inspect(readings), readings.now);
        target.send(verdict.target, readings.now);
        speed.send({verdict.v}, readings.now);
        permit.send({static_cast<std::uint8_t>(verdict.action), verdict.reason}, readings.now);
        // As a run ends its senders fall silent, which is no fault.
        if (!stopping()) tell(verdict);
    }

    void stop() override {
        speed.send({0});
        permit.send({Permit::stop, "the run has ended"});
        if (published && published->front() > 0) complain(Time{});
        if (*vehicle == Vehicle::aqua && supervisor->armed() && supervisor->submerged()) {
            warn("the run has ended under water, where Aqua sinks; run the graph again to bring it up");
        }
    }

private:
    template <class T>
    static Reading<T> read(const Latest<T>& input) {
        return input ? Reading<T>{&*input, input.time()} : Reading<T>{};
    }

    Action answer_to(std::size_t fault) const {
        if (*answers[fault] != Answer::usual) return static_cast<Action>(*answers[fault]);
        return *vehicle == Vehicle::aqua ? rules[fault].aqua : rules[fault].bluerov2;
    }

    void complain(Time after) {
        for (const std::string& line : supervisor->complaints(after)) warn(line);
    }

    void tell(const Verdict& verdict) {
        complain(Supervisor::start_up);
        for (const std::string& line : verdict.notes) note(line);
        for (const std::string& line : verdict.warnings) warn(line);

        constexpr std::array names{"not_ready", "armed", "action", "faults"};
        const std::array values{supervisor->hindrances(), supervisor->armed() ? 1 : 0, static_cast<int>(verdict.action),
                                supervisor->faults()};
        if (std::exchange(published, values) == values) return;
        for (std::size_t index = 0; index < names.size(); ++index) metric(names[index], values[index]);
    }
};
WRASSE_NODE(SupervisorNode, "safety.supervisor", "Stands between a mission and a vehicle: arms it, and answers faults");

}  // namespace wrasse::safety
