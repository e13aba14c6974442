#include <wrasse/harness.hpp>
#include <wrasse/messages/control.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>

namespace wrasse::aqua {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

constexpr double pi = std::numbers::pi;
constexpr double degree = pi / 180;

/// The strokes after `duration` of one command.
FlipperCommand settle(Harness& gait, const BodyCommand& body, Time duration = 2s) {
    for (Time time = 20ms; time <= duration; time += 20ms) gait.advance(20ms).feed("command", body, time);
    return gait.last<FlipperCommand>("flippers");
}

FlipperCommand settled(const BodyCommand& body, const std::string& type = "aqua.gait") {
    Harness gait{type};
    return settle(gait, body, 6s);
}

TEST(Gait, CruisesWithTheDefaultStrokeAndTheMiddlePairInAntiphase) {
    const FlipperCommand flippers = settled({.surge = 1, .speed = 0.45});
    EXPECT_THAT(flippers.offset, Each(DoubleNear(0, 1e-9)));
    EXPECT_THAT(flippers.amplitude, Each(DoubleNear(20 * degree, 1e-9)));
    EXPECT_THAT(flippers.frequency, Each(2.5));
    EXPECT_THAT(flippers.phase, ElementsAre(0, pi, 0, 0, pi, 0));
}

TEST(Gait, TakesTheThreePosturesOfThePaper) {
    EXPECT_THAT(settled({.heave = 0.8}).offset, Each(DoubleNear(pi / 2, 0.02)));
    EXPECT_THAT(settled({.heave = -0.8}).offset, Each(DoubleNear(-pi / 2, 0.02)));

    const auto slow = settled({.surge = 0.3, .heave = 0.5, .pitch = -0.2, .speed = 0.08}).offset;
    EXPECT_THAT(slow, Each(DoubleNear(40 * degree, 25 * degree)));
    EXPECT_GT(slow[0], slow[2] + 10 * degree);

    const auto fast = settled({.surge = 1, .pitch = -0.8, .speed = 0.45}).offset;
    EXPECT_THAT(fast, Pointwise(DoubleNear(3 * degree), std::array{0.18, 0.0, -0.18, 0.18, 0.0, -0.18}));
}

TEST(Gait, TurnsLeftAndRollsRightForPositiveCommands) {
    const FlipperCommand flippers = settled({.surge = 0.8, .roll = 0.2, .yaw = 0.3, .speed = 0.4});
    for (const std::size_t left : {0, 1, 2}) {
        EXPECT_LT(flippers.amplitude[left], flippers.amplitude[left + 3]);
        EXPECT_GT(flippers.offset[left], 0);
        EXPECT_LT(flippers.offset[left + 3], 0);
    }
}

TEST(Gait, BrakesWithItsCornersForwardAndTheirDiagonalsOpposed) {
    const FlipperCommand flippers = settled({.surge = -1, .speed = 0.1});
    EXPECT_THAT(flippers.offset, Pointwise(DoubleNear(0.1), std::array{2.1, 0.0, -2.1, -2.1, 0.0, 2.1}));
    EXPECT_GT(flippers.amplitude[0], 20 * degree);
}

TEST(StockGait, FollowsItsPublishedLaw) {
    const FlipperCommand flippers =
        settled({.surge = 0.9, .heave = 0.2, .roll = 0.1, .pitch = 0.4, .yaw = -0.3}, "aqua.stock_gait");
    EXPECT_NEAR(flippers.offset[0], std::atan2(-0.1, 1), 1e-9);
    EXPECT_NEAR(flippers.offset[5], std::atan2(0.5, 0.6), 1e-9);
    EXPECT_NEAR(flippers.amplitude[5], 20 * degree * std::hypot(0.5, 0.6), 1e-9);
    EXPECT_THAT(settled({.surge = -1}, "aqua.stock_gait").amplitude, Each(0));
}

TEST(StockGait, SlewsAtFullSpeedWithNoStrokeUntilItIsNear) {
    Harness gait{"aqua.stock_gait"};
    const auto flippers =
        gait.advance(20ms).feed("command", BodyCommand{.heave = 0.01}, 20ms).last<FlipperCommand>("flippers");
    EXPECT_THAT(flippers.offset, Each(DoubleNear(0.08 * pi, 1e-9)));
    EXPECT_THAT(flippers.amplitude, Each(0));
}

double any_effort() {
    return *rc::gen::weightedOneOf<double>(
        {{30, rc::gen::map(rc::gen::resize(100, rc::gen::inRange(-200, 201)), [](int n) { return n / 100.0; })},
         {1, rc::gen::element(1e308, -1e308, 1e-308, double{NAN}, double{INFINITY})}});
}

RC_GTEST_PROP(Gait, KeepsWithinTheMotorsLimitsForAnyCommandsAtAnyRate, (bool stock)) {
    Harness gait{stock ? "aqua.stock_gait" : "aqua.gait"};
    Time time{};
    for (int step = 0; step < 40; ++step) {
        const Time wait = *rc::gen::element(0, 1, 20, 20, 20, 70, 400) * 1ms;
        const BodyCommand body{any_effort(), any_effort(), any_effort(), any_effort(), any_effort(), any_effort()};
        gait.advance(wait).feed("command", body, time += wait);
    }
    const std::vector<Time> times = gait.times("flippers");
    const std::vector<FlipperCommand> sent = gait.sent<FlipperCommand>("flippers");
    for (std::size_t index = 1; index < sent.size(); ++index) {
        const double reach = 4 * pi * to_seconds(times[index] - times[index - 1]) + 1e-6;
        for (std::size_t flipper = 0; flipper < 6; ++flipper) {
            RC_ASSERT(std::abs(sent[index].offset[flipper] - sent[index - 1].offset[flipper]) <= reach);
            RC_ASSERT(sent[index].amplitude[flipper] >= 0 && sent[index].amplitude[flipper] <= 30.001 * degree);
        }
    }
}

TEST(Gait, ParksOnSilenceOldNewsNonFiniteValuesAndTheEnd) {
    const std::vector<std::function<void(Harness&)>> faults{
        [](Harness& gait) { gait.advance(220ms); },
        [](Harness& gait) { gait.feed("command", BodyCommand{.surge = 1}, 1s); },
        [](Harness& gait) { gait.feed("command", BodyCommand{.surge = 1, .roll = NAN}, 2s); },
        [](Harness& gait) { gait.feed("command", BodyCommand{.surge = INFINITY}, 2s); },
    };
    const std::array parked{pi / 2, 0.0, -pi / 2, -pi / 2, 0.0, pi / 2};
    for (const auto& fault : faults) {
        Harness gait{"aqua.gait"};
        settle(gait, {.surge = 1});
        fault(gait);
        EXPECT_THAT(gait.last<FlipperCommand>("flippers").amplitude, Each(0));
        EXPECT_THAT(gait.advance(200ms).last<FlipperCommand>("flippers").offset, Pointwise(DoubleNear(1e-9), parked));
        EXPECT_THAT(gait.warnings(), ElementsAre(HasSubstr("park")));
    }
    Harness gait{"aqua.gait"};
    settle(gait, {.surge = 1});
    EXPECT_THAT(gait.stop().last<FlipperCommand>("flippers").amplitude, Each(0));
    EXPECT_THAT(gait.last<FlipperCommand>("flippers").offset, Pointwise(DoubleNear(1e-9), parked));
}

TEST(Gait, HandsItsPostureToASuccessor) {
    Harness gait{"aqua.stock_gait"};
    settle(gait, {.heave = 1});
    Harness successor{"aqua.gait"};
    successor.restore(gait.save()).advance(20ms).feed("command", BodyCommand{.heave = 1}, 20ms);
    EXPECT_THAT(successor.last<FlipperCommand>("flippers").offset, Each(DoubleNear(pi / 2, 0.01)));
}

struct Inputs {
    Imu imu{.linear_acceleration = {0, 0, 9.81}};
    Depth depth{4};
    Target target{.depth = 4};
    Speed speed{1};
};

/// Gives `inputs` for a fifth of a second from `start`.
BodyCommand answer(Harness& autopilot, const Inputs& inputs, Time start = {}) {
    autopilot.put("imu", inputs.imu, start).put("depth", inputs.depth, start);
    autopilot.put("target", inputs.target, start).put("speed", inputs.speed, start);
    return autopilot.advance(200ms).last<BodyCommand>("command");
}

TEST(Autopilot, StopsForAnyImpossibleInputAndIsNotPoisonedByIt) {
    const std::vector<std::pair<std::string, std::function<void(Inputs&)>>> faults{
        {"imu", [](Inputs& in) { in.imu.orientation.x = NAN; }},
        {"imu", [](Inputs& in) { in.imu.orientation.w = 0; }},
        {"imu", [](Inputs& in) { in.imu.orientation_covariance[0] = -1; }},
        {"imu", [](Inputs& in) { in.imu.angular_velocity.z = INFINITY; }},
        {"imu", [](Inputs& in) { in.imu.linear_acceleration.z = 0; }},
        {"imu", [](Inputs& in) { in.imu.linear_acceleration.y = 1e300; }},
        {"depth", [](Inputs& in) { in.depth.depth = NAN; }},
        {"depth", [](Inputs& in) { in.depth.depth = -9999; }},
        {"target", [](Inputs& in) { in.target.heading = INFINITY; }},
        {"target", [](Inputs& in) { in.target.depth = NAN; }},
        {"target", [](Inputs& in) { in.target = {.pitch = NAN, .hold_depth = false}; }},
        {"speed", [](Inputs& in) { in.speed.v = NAN; }},
    };
    for (const std::string type : {"aqua.autopilot", "aqua.stock_autopilot"}) {
        for (const auto& [input, spoil] : faults) {
            Harness autopilot{type};
            Inputs bad;
            spoil(bad);
            EXPECT_GT(answer(autopilot, {}).surge, 0.9);
            EXPECT_LE(answer(autopilot, bad, 200ms).surge, 0) << input;
            EXPECT_GT(answer(autopilot, {}, 400ms).surge, 0.9);
            EXPECT_THAT(autopilot.warnings(), ElementsAre(HasSubstr("'" + input + "'")));
            for (const BodyCommand& body : autopilot.sent<BodyCommand>("command")) {
                ASSERT_TRUE(std::isfinite(body.surge + body.heave + body.roll + body.pitch + body.yaw + body.speed));
            }
            EXPECT_EQ(autopilot.stop().last<BodyCommand>("command").surge, 0);
            EXPECT_NEAR(autopilot.metrics().at("halted_s"), 0.2, 1e-9);
        }
    }
}

TEST(Autopilot, CommandsAtFiftyHertzAndNothingBeforeItHasInput) {
    Harness autopilot{"aqua.autopilot"};
    EXPECT_EQ(autopilot.advance(1s).times("command").size(), 50);
    EXPECT_EQ(autopilot.last<BodyCommand>("command").surge, 0);
}

TEST(Autopilot, TreatsAQuaternionAndItsNegativeAlike) {
    for (const double sign : {1, -1}) {
        Harness autopilot{"aqua.autopilot"};
        Inputs rolled_right;
        rolled_right.imu.orientation = {sign * std::sin(0.02), 0, 0, sign * std::cos(0.02)};
        EXPECT_NEAR(answer(autopilot, rolled_right).roll, -0.46, 0.02);
    }
}

TEST(Autopilot, CarriesOnExactlyFromASavedState) {
    Inputs inputs;
    inputs.target = {.roll = 0.05, .depth = 3.98};
    Harness autopilot{"aqua.autopilot"};
    answer(autopilot, inputs);
    Harness successor{"aqua.autopilot"};
    successor.restore(autopilot.save());
    answer(autopilot, inputs, 200ms);
    answer(successor, inputs);
    EXPECT_EQ(successor.save(), autopilot.save());
}

TEST(StockAutopilot, HasItsPublishedGains) {
    const auto answer_to = [](const Target& target) {
        Harness autopilot{"aqua.stock_autopilot"};
        return answer(autopilot, {.target = target, .speed = {0.5}});
    };
    EXPECT_NEAR(answer_to({.roll = 1, .depth = 4}).roll, 0.17, 1e-9);
    EXPECT_NEAR(answer_to({.heading = 1, .depth = 4}).yaw, 0.75, 1e-9);
    EXPECT_NEAR(answer_to({.depth = 40}).pitch, 0.45 * pi / 4, 1e-9);
    EXPECT_EQ(answer_to({.depth = 40}).heave, 0);
    EXPECT_EQ(answer_to({.depth = 4}).surge, 0.5);
}

}  // namespace
}  // namespace wrasse::aqua
