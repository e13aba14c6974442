#include "run_sections.hpp"
#include "sections.hpp"

#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

namespace wrasse::report {

struct VehicleReport : Node {
    static constexpr Role role = Role::observer;

    // These never go stale, since a warning about a silent sender is for the nodes that depend on it to give.
    Input<Imu> imu{this, "imu", "The vehicle's attitude; each message samples the other inputs"};
    Latest<Depth> depth{this, "depth", forever, "The pressure gauge's depth", optional};
    Latest<Target> target{this, "target", forever, "The attitude and depth asked for", optional};
    Latest<Speed> speed{this, "speed", forever, "The speed asked for", optional};
    Latest<PoseStamped> pose{this, "pose", forever, "The vehicle's own idea of its position, for the map", optional};
    Latest<BodyCommand> command{this, "command", forever, "The autopilot's, for its estimate of speed", optional};
    Latest<FlipperCommand> flippers{this, "flippers", forever, "The gait's strokes; needs 'speed' too", optional};
    Latest<Odometry> truth{this, "truth", forever, "Ground truth, shown in place of the vehicle's own", optional};
    Input<Score> score{this, "score", "The simulator's judgement, with contacts and rare objects", optional};
    Param<double> cruise{this, "cruise_m_s", 0.45, between(0.01, 100), "The autopilot's speed at v = 1"};
    Param<std::string> title{this, "title", "", "The page's heading, if no other report gives one"};

    std::optional<SwimLog> log;
    Score judgement;

    void check() const override {
        if (flippers.connected() && !speed.connected()) {
            throw std::invalid_argument{"postures are sorted by speed, so connect 'speed' as well as 'flippers'"};
        }
    }

    void start() override { log.emplace(*cruise); }

    void process() override {
        if (score) judgement = *score;
        if (!imu || (truth.connected() && !fresh(truth))) return;
        VehicleState state{.time = observed().count(), .attitude = imu->orientation};
        if (fresh(speed)) state.v = speed->v;
        if (fresh(target)) state.target = *target;
        if (fresh(flippers)) state.flippers = *flippers;
        if (truth) {
            state.attitude = truth->pose.pose.orientation;
            state.place = truth->pose.pose.position;
            state.depth = -truth->pose.pose.position.z;
            state.speed = truth->twist.twist.linear.x;
        } else {
            if (fresh(pose)) state.place = pose->pose.position;
            if (fresh(depth)) state.depth = depth->depth;
            if (fresh(command)) state.speed = command->speed;
        }
        log->add(state);
    }

    void stop() override {
        const std::vector sections =
            vehicle_sections(*log, judgement, truth.connected() ? Evidence::truth : Evidence::sensors);
        publish(run_folder(), node_path(), {*title, ""}, with_run_sections(sections, run_record()));
    }

private:
    template <class T>
    bool fresh(const Latest<T>& input) const {
        return input && observed() - input.time() <= 1s;
    }
};
WRASSE_NODE(VehicleReport, "report.vehicle", "Adds the track, the autopilot's work and the flippers to report.html");

}  // namespace wrasse::report
