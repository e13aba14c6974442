// Each fault, in closed loop with the simulated Aqua on the stepped clock.
#include <wrasse/harness.hpp>
#include <wrasse/messages/control.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/safety.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

namespace wrasse {
namespace {

using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::IsEmpty;

/// What is on its way to the supervisor and the autopilot in one step. A fault changes or removes some of it.
struct Signals {
    std::optional<Imu> imu{};
    std::optional<Depth> depth{};
    std::optional<Target> target{};
    std::optional<Speed> speed{};
    std::optional<Image> image{};
    std::optional<Health> health = Health{.link = true, .battery = 0.9, .voltage = 28};
};
using Sabotage = std::function<void(Signals&)>;

/// A course, the supervisor, the autopilot and the gait, on a simulated Aqua whose flippers move only with a permit.
class SupervisedDive {
public:
    static constexpr Time period = 20ms;

    explicit SupervisedDive(double start_depth = 0.3, std::uint64_t seed = 1, const char* law = "aqua.autopilot",
                            const char* strokes = "aqua.gait")
        : vehicle{"sim.vehicle", seed}, autopilot{law}, gait{strokes} {
        vehicle.set("depth", start_depth);
        mission.set("legs", "heading 0 deg, depth 3 m, for 1000 m").connect("permit").connect("imu").connect("depth");
        supervisor.set("vehicle", "aqua").connect("image").connect("progress");
        autopilot.connect("permit");
    }

    SupervisedDive& run(Time duration) {
        for (const Time end = now + duration; now < end;) step();
        return *this;
    }

    /// Arms at the surface, and swims down to the course.
    SupervisedDive& cruise() {
        run(200ms).supervisor.set("armed", true);
        run(20s);
        EXPECT_NEAR(depth(), 3, 0.2);
        EXPECT_GT(speed(), 0.4);
        EXPECT_THAT(supervisor.warnings(), IsEmpty());
        return *this;
    }

    /// How long the action takes to come; a minute and a half if it does not.
    Time await(std::uint8_t action) {
        const Time start = now;
        while (permit.action != action && now - start < 90s) step();
        return now - start;
    }

    void expect_to_surface_and_stay() {
        run(35s);
        for (int second = 0; second < 20; ++second) EXPECT_LT(run(1s).depth(), 0.5);
        EXPECT_LT(std::abs(speed()), 0.1);
        EXPECT_EQ(permit.action, Permit::surface);
    }

    double depth() const { return -truth.pose.pose.position.z; }
    double speed() const { return truth.twist.twist.linear.x; }

    Harness vehicle, mission{"mission.course"}, supervisor{"safety.supervisor"}, autopilot, gait;
    Sabotage sabotage = [](Signals&) {};
    Time now{};
    Permit permit;
    Odometry truth;

private:
    template <class T>
    static std::optional<T> newest(const Harness& node, const char* output) {
        const std::vector<T> sent = node.sent<T>(output);
        return sent.empty() ? std::nullopt : std::optional{sent.back()};
    }

    template <class T>
    void offer(const std::optional<T>& message, const char* input, std::initializer_list<Harness*> nodes) const {
        for (Harness* node : nodes) {
            if (message) node->put(input, *message, now);
        }
    }

    void step() {
        now += period;
        vehicle.advance(period);
        mission.advance(period);
        truth = vehicle.last<Odometry>("truth");
        Signals signals{newest<Imu>(vehicle, "imu"), newest<Depth>(vehicle, "depth"), newest<Target>(mission, "target"),
                        newest<Speed>(mission, "speed")};
        if (now % 100ms == period) signals.image = Image{.data = {static_cast<std::uint8_t>(now / 100ms)}};
        sabotage(signals);

        offer(signals.imu, "imu", {&mission, &supervisor, &autopilot});
        offer(signals.depth, "depth", {&mission, &supervisor, &autopilot});
        offer(signals.target, "target", {&supervisor});
        offer(signals.speed, "speed", {&supervisor});
        offer(signals.image, "image", {&supervisor});
        offer(signals.health, "health", {&supervisor});
        offer(newest<Progress>(mission, "progress"), "progress", {&supervisor});
        permit = supervisor.advance(period).last<Permit>("permit");
        offer(std::optional{permit}, "permit", {&mission, &autopilot});
        autopilot.put("target", supervisor.last<Target>("target"), now);
        autopilot.put("speed", supervisor.last<Speed>("speed"), now).advance(period);
        gait.advance(period).feed("command", autopilot.last<BodyCommand>("command"), now);
        // The vehicle fails at a value that is not finite.
        vehicle.put("flippers",
                    permit.action == Permit::stop ? FlipperCommand{} : gait.last<FlipperCommand>("flippers"), now);
        for (Harness* node : {&vehicle, &mission, &supervisor, &autopilot, &gait}) node->clear();
    }
};

struct Mishap {
    const char* name;
    Sabotage sabotage;
    Time deadline;
    std::uint8_t action;
    const char* line;
};

void PrintTo(const Mishap& mishap, std::ostream* out) { *out << mishap.name; }

const std::vector<Mishap> mishaps{
    {"StaleCamera", [](Signals& s) { s.image.reset(); }, 1s, Permit::hold, "image is more than 1 s old"},
    {"FrozenCamera", [](Signals& s) { s.image = Image{.data = {1, 2}}; }, 2s, Permit::hold, "the same picture"},
    {"StaleTarget", [](Signals& s) { s.target.reset(); }, 500ms, Permit::hold, "target is more than 0.5 s old"},
    {"StaleSpeed", [](Signals& s) { s.speed.reset(); }, 500ms, Permit::hold, "speed is more than 0.5 s old"},
    {"StaleImu", [](Signals& s) { s.imu.reset(); }, 500ms, Permit::hold, "attitude is more than 0.5 s old"},
    {"StaleDepth", [](Signals& s) { s.depth.reset(); }, 500ms, Permit::hold, "depth is more than 0.5 s old"},
    {"StaleImuAndDepth", [](Signals& s) { s.imu.reset(), s.depth.reset(); }, 500ms, Permit::hold, "0.5 s old"},
    {"NanTarget", [](Signals& s) { s.target = Target{.heading = NAN}; }, 0s, Permit::hold, "target is not finite"},
    {"InfiniteSpeed", [](Signals& s) { s.speed = Speed{INFINITY}; }, 0s, Permit::hold, "speed is not finite"},
    {"NanImu", [](Signals& s) { s.imu->angular_velocity.x = NAN; }, 0s, Permit::hold, "attitude is not finite"},
    {"NanDepth", [](Signals& s) { s.depth = Depth{NAN}; }, 0s, Permit::hold, "depth is not finite"},
    {"IdleMission", [](Signals& s) { s.speed = Speed{0}; }, 60s, Permit::surface, "no speed for 60 s"},
    {"LowBattery", [](Signals& s) { s.health->battery = 0.15; }, 2s, Permit::surface, "battery is low, at 15%"},
    {"Leak", [](Signals& s) { s.health->leak = true; }, 0s, Permit::surface, "a leak"},
    {"LostLink", [](Signals& s) { s.health->link = false; }, 0s, Permit::surface, "no link to the vehicle"},
    {"SilentDriver", [](Signals& s) { s.health.reset(); }, 1s, Permit::surface, "health is more than 1 s old"},
};

struct EachFault : ::testing::TestWithParam<Mishap> {};

TEST_P(EachFault, IsAnsweredInTimeAndBringsAquaUp) {
    const Mishap& mishap = GetParam();
    SupervisedDive dive;
    dive.cruise().sabotage = mishap.sabotage;
    const Time late = dive.await(mishap.action) - mishap.deadline;
    // The last good message may be up to 100 ms older than the fault.
    EXPECT_GE(late, -100ms);
    EXPECT_LE(late, 100ms);
    const std::string verb = mishap.action == Permit::hold ? "holds" : "surfaces";
    EXPECT_THAT(dive.supervisor.warnings(), Contains(ContainsRegex(mishap.line + (".*; the vehicle " + verb))));

    if (mishap.action == Permit::hold) {
        EXPECT_LT(std::abs(dive.run(5s).speed()), 0.1);
        EXPECT_NEAR(dive.depth(), 3, 0.5);
        EXPECT_NEAR(to_seconds(dive.await(Permit::surface)), 15, 0.1);
    }
    dive.expect_to_surface_and_stay();
}

INSTANTIATE_TEST_SUITE_P(Safety, EachFault, ::testing::ValuesIn(mishaps), ::testing::PrintToStringParamName());

TEST(Safety, AquaSurfacesWithNoSensorsWhateverItsTrim) {
    for (std::uint64_t seed = 2; seed < 10; ++seed) {
        SupervisedDive dive{0.3, seed};
        dive.cruise().sabotage = [](Signals& s) { s.imu.reset(), s.depth.reset(); };
        dive.await(Permit::surface);
        dive.expect_to_surface_and_stay();
    }
}

TEST(Safety, TheDepthLimitTurnsBackADive) {
    SupervisedDive dive;
    dive.supervisor.set("max_depth_m", 2.0);
    dive.run(200ms).supervisor.set("armed", true);
    while (dive.depth() < 2 && dive.now < 60s) dive.run(20ms);
    EXPECT_LE(dive.await(Permit::surface), 200ms);
    for (int step = 0; step < 50; ++step) EXPECT_LT(dive.run(100ms).depth(), 2.4);
    EXPECT_THAT(dive.supervisor.warnings(), Contains(ContainsRegex("'max_depth_m', 2 m; the vehicle surfaces")));
    dive.expect_to_surface_and_stay();
}

TEST(Safety, TheTiltLimitRightsTheVehicle) {
    SupervisedDive dive;
    dive.cruise().sabotage = [](Signals& s) { s.target = Target{.roll = 3, .depth = 3}; };
    const auto tilt_deg = [&] {
        const Quaternion& q = dive.truth.pose.pose.orientation;
        return std::acos(1 - 2 * (q.x * q.x + q.y * q.y)) * 57.296;
    };
    while (tilt_deg() < 75 && dive.now < 60s) dive.run(20ms);
    EXPECT_LE(dive.await(Permit::hold), 200ms);
    EXPECT_THAT(dive.supervisor.warnings(), Contains(ContainsRegex("'max_tilt_deg'.*; the vehicle holds")));
    dive.await(Permit::go);
    EXPECT_LT(tilt_deg(), 40);
}

TEST(Safety, TheTimeLimitCountsFromTheTrigger) {
    SupervisedDive dive;
    dive.supervisor.set("max_mission_s", 15.0);
    dive.run(200ms).supervisor.set("arm_after_s", 5.0).set("armed", true);
    EXPECT_NEAR(to_seconds(dive.await(Permit::go)), 5, 0.05);
    EXPECT_NEAR(to_seconds(dive.await(Permit::surface)), 15, 0.05);
    EXPECT_THAT(dive.supervisor.warnings(), Contains(ContainsRegex("has run for 15 s; the vehicle surfaces")));
    dive.expect_to_surface_and_stay();
}

TEST(Safety, ACourseWaitsForItsTriggerAndItsEndBringsAquaUp) {
    SupervisedDive dive;
    dive.mission.set("legs", "depth 3 m, for 12 s");
    dive.run(200ms).supervisor.set("arm_at_depth", 1.5).set("armed", true);
    EXPECT_GT(dive.await(Permit::go), 12s);
    EXPECT_NEAR(dive.depth(), 1.5, 0.05);
    EXPECT_NEAR(to_seconds(dive.await(Permit::surface)), 12, 0.2);
    EXPECT_THAT(dive.supervisor.warnings(), Contains(ContainsRegex("mission is done; the vehicle surfaces")));
    dive.expect_to_surface_and_stay();
}

TEST(Safety, AMissionGoesOnAfterABriefLossOfItsTargets) {
    SupervisedDive dive;
    dive.cruise().sabotage = [](Signals& s) { s.target.reset(), s.speed.reset(); };
    EXPECT_NEAR(dive.run(8s).depth(), 3, 0.1);
    dive.sabotage = [](Signals&) {};
    EXPECT_GT(dive.run(8s).speed(), 0.4);
}

TEST(Safety, ARestartUnderWaterBringsAquaUpUnarmed) {
    SupervisedDive dive{3};
    EXPECT_LE(dive.await(Permit::surface), 200ms);
    EXPECT_THAT(dive.supervisor.warnings(), Contains(ContainsRegex("began under water; the vehicle surfaces")));
    dive.expect_to_surface_and_stay();
    dive.supervisor.set("armed", false);
    EXPECT_EQ(dive.run(20ms).permit.action, Permit::stop);
}

TEST(Safety, TheRobotsOwnGaitBringsItUpUnderEitherAutopilot) {
    for (const char* law : {"aqua.autopilot", "aqua.stock_autopilot"}) {
        SCOPED_TRACE(law);
        SupervisedDive dive{3, 1, law, "aqua.stock_gait"};
        EXPECT_LT(dive.run(60s).depth(), 0.6);
    }
}

TEST(Safety, ARestartAtTheSurfaceCatchesAquaAsItSinks) {
    SupervisedDive dive{0.3};
    dive.await(Permit::surface);
    EXPECT_NEAR(dive.depth(), 1, 0.05);
    dive.expect_to_surface_and_stay();
}

TEST(Safety, AGaugeThatFailsBeforeTheDepthTriggerDoesNotLoseAqua) {
    SupervisedDive dive;
    dive.run(200ms).supervisor.set("arm_at_depth", 1.5).set("armed", true);
    dive.sabotage = [](Signals& s) { s.depth.reset(); };
    EXPECT_LT(dive.await(Permit::surface), 21s);
    dive.expect_to_surface_and_stay();
}

}  // namespace
}  // namespace wrasse
