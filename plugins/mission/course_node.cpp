#include "navigator.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/messages/safety.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

#include <fmt/core.h>

#include <cmath>

namespace wrasse::mission {

struct CourseNode : Node {
    static constexpr bool control = true;
    static constexpr Time period = 40ms;

    Latest<Imu> imu{this, "imu", 200ms, "The vehicle's attitude"};
    Latest<Depth> depth{this, "depth", 500ms, "The pressure gauge's depth"};
    Latest<Speed> wanted{this, "speed", 1s, "The speed to swim at; without it, each leg's own", optional};
    Latest<Range> altitude{this, "altitude", 1s, "Range to the bottom; with it, the vehicle keeps clear", optional};
    Latest<Permit> permit{this, "permit", forever, "With it, the course waits unless it may go; a feedback edge",
                          optional};
    Output<Target> target{this, "target", "The heading and depth to hold, at 25 Hz"};
    Output<Speed> speed{this, "speed", "The speed asked for, within the leg's limit and the clearance's"};
    Output<Progress> progress{this, "progress", "The leg, the distance swum, and whether the course is done"};
    Output<PoseStamped> pose{this, "pose", "The dead-reckoned pose, from x = y = 0 at the start"};

    Param<std::string> legs{this, "legs", "", "Such as 'heading 0 deg, depth 4 m, for 20 m; heading 90 deg, for 60 s'"};
    Param<Path> file{this, "file", Path{}, "A course file, to follow instead of `legs`"};
    Param<double> cruise{this, "cruise_m_s", 0.45, between(0.01, 10), "The vehicle's speed at v = 1"};
    Param<double> clearance{this, "clearance_m", 1.0, between(0.1, 100), "The least altitude to keep", adjustable};
    Param<double> shallowest{this, "shallowest_m", 0.3, at_least(0), "Keeping clear lifts the vehicle no higher"};

    std::optional<Navigator> navigator;
    Time last_tick{};
    bool said_lost = false;
    bool said_barred = false;

    void check() const override {
        if (file->empty() && legs->empty()) throw std::runtime_error{"it needs a course: set 'legs' or 'file'"};
        if (file->empty()) parse_course(*legs);
    }

    void start() override {
        navigator.emplace(file->empty() ? parse_course(*legs) : read_course(*file));
        if (!file->empty() && !legs->empty()) note("following " + file->string() + " instead of 'legs'");
        last_tick = now();
        set_timer(period);
    }

    void tick() override {
        const double dt = to_seconds(observed() - std::exchange(last_tick, observed()));
        const std::optional<Navigator::Readings> readings = read();
        if (!readings) {
            navigator->passage.speed = 0;
            return speed.send({0});
        }
        const auto minimum = altitude.connected() ? std::optional{*clearance} : std::nullopt;
        const bool waits = permit.connected() && (!permit || permit->action != Permit::go);
        if (waits) navigator->wait();
        const Navigator::Orders orders = navigator->step(*readings, {*cruise, minimum, *shallowest}, waits ? 0 : dt);
        const Passage& passage = navigator->passage;
        target.send(orders.target);
        speed.send({orders.v});
        progress.send(passage.progress);
        pose.send({.header = {.frame_id = "world"}, .pose = {passage.position, readings->attitude}});

        const Clearance& below = passage.clearance;
        const bool barred = minimum && !below.blind && below.speed_limit == 0 && readings->depth < *shallowest + 0.1;
        if (barred && !std::exchange(said_barred, true)) {
            warn(fmt::format("the water is too shallow to go on with a clearance of {} m", *clearance));
        }
    }

    void stop() override {
        speed.send({0});
        const Progress& reached = navigator->passage.progress;
        metric("legs_done", reached.leg + (reached.done ? 1 : 0));
        metric("reckoned_m", reached.distance);
    }

    Bytes save() const override { return cdr::encode(navigator->passage); }

    void restore(std::span<const std::byte> bytes) override {
        if (bytes.empty()) return;
        const auto passage = cdr::decode<Passage>(bytes);
        if (passage.version != Passage{}.version)
            throw std::runtime_error{"the state is from another version of the node"};
        navigator->passage = passage;
    }

private:
    /// Nothing if the vehicle does not know its attitude or depth.
    std::optional<Navigator::Readings> read() {
        if (!imu || !depth) return {};
        const auto [x, y, z, w] = imu->orientation;
        const double norm = std::sqrt(x * x + y * y + z * z + w * w);
        if (!(std::abs(norm - 1) < 0.1) || !std::isfinite(depth->depth)) {
            if (!std::exchange(said_lost, true)) warn("the attitude or the depth is not finite; the course waits");
            return {};
        }
        said_lost = false;

        Navigator::Readings readings{.attitude = {x / norm, y / norm, z / norm, w / norm}, .depth = depth->depth};
        if (!wanted.connected()) readings.v = 1;
        if (wanted && std::isfinite(wanted->v)) readings.v = std::clamp(wanted->v, 0.0, 1.0);
        if (altitude && !std::isnan(altitude->range)) readings.range = std::max(altitude->range, 0.0F);
        return readings;
    }
};
WRASSE_NODE(CourseNode, "mission.course", "Follows a course of legs by dead reckoning, clear of the bottom");

}  // namespace wrasse::mission
