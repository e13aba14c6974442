/// The driver's logic against the stand-in, on a clock of the test's own. Its wire format is judged in tests/interop.
#include "pilotage.hpp"
#include "rehearsal/firmware.hpp"

#include <wrasse/harness.hpp>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cstring>

namespace wrasse::ardusub {
namespace {

using ::testing::HasSubstr;

constexpr Target level{.depth = 3};

/// A Pilotage and a Firmware, joined by a tether that can be cut.
struct Dive {
    explicit Dive(const Pilotage::Settings& settings = {}, const Body::Sea& sea = {})
        : pilotage{settings}, firmware{level.depth, sea} {
        run(1500ms);
    }

    void run(Time duration) {
        for (const Time end = now + duration; now < end; now += 10ms) {
            if (orders && now % 20ms == 0s) {
                orders->expiry = now + Permit::lifetime;
                pilotage.order(*orders);
            }
            for (const mavlink_message_t& message : firmware.advance_to(now)) {
                if (is_heard) pilotage.telemetry().hear({message, {1, 1}}, now);
            }
            if (now % Pilotage::period != 0s) continue;
            for (const mavlink_message_t& message : pilotage.step(now)) deliver(message);
        }
    }
    void deliver(const mavlink_message_t& message) {
        if (message.msgid == MAVLINK_MSG_ID_MANUAL_CONTROL) {
            sticks.push_back({unpack(mavlink_msg_manual_control_decode, message), now});
        }
        firmware.hear(message);
    }
    void go(const Target& target, double v, Time duration) {
        orders = {Permit::go, target, v};
        run(duration);
    }

    /// Since `fault`, the sticks went to neutral within `limit`, and then ceased.
    void expect_let_go(Time fault, Time limit) const {
        ASSERT_GE(sticks.size(), 4);
        const auto farewell = sticks.end() - 3;
        EXPECT_GT(farewell[-1].value.x, 0);
        EXPECT_GE(farewell->time, fault);
        EXPECT_LE(farewell->time, fault + limit);
        for (const auto& [stick, time] : std::span{farewell, 3}) {
            EXPECT_EQ(std::tuple(int{stick.x}, int{stick.y}, int{stick.z}, int{stick.r}), std::tuple(0, 0, 500, 0));
        }
    }
    double speed() const { return firmware.body().odometry().twist.twist.linear.x; }
    std::string detail() const { return std::string{pilotage.health(now).detail.view()}; }

    Pilotage pilotage;
    Firmware firmware;
    Time now{};
    std::optional<Orders> orders = Orders{};
    bool is_heard = true;
    std::vector<Timed<mavlink_manual_control_t>> sticks;
};

TEST(ArduSub, SendsSticksAt20HzAndCruises) {
    Dive dive;
    dive.go(level, 1, 10s);
    EXPECT_EQ(dive.sticks.size(), 200);
    EXPECT_NEAR(dive.speed(), 0.45, 0.02);
    EXPECT_EQ(dive.firmware.failsafes(), 0);
}

TEST(ArduSub, MovesAtTheLowSpeedsOfExploration) {
    Dive dive;
    dive.go(level, 0.2, 20s);
    EXPECT_NEAR(dive.speed(), 0.2 * 0.45, 0.03);
}

RC_GTEST_PROP(ArduSub, ReachesAnyHeadingTheShortWayAtAnyGain, ()) {
    const double heading = *rc::gen::resize(100, rc::gen::inRange(-175, 175)) * degree;
    const double turns = *rc::gen::inRange(-2, 3) * 360 * degree;
    Dive dive;
    dive.firmware.set({.gain = *rc::gen::element(0.25, 0.5, 0.75, 1.0)});
    dive.run(1s);
    for (int step = 0; step < 150; ++step) {
        dive.go({.heading = heading + turns, .depth = 3}, 1, 100ms);
        RC_ASSERT(std::abs(dive.firmware.body().turn_rate()) < 45 * degree);
        RC_ASSERT(std::abs(dive.firmware.body().heading() - heading / 2) < std::abs(heading) / 2 + 3 * degree);
    }
    RC_ASSERT(std::abs(dive.firmware.body().heading() - heading) < (std::abs(heading) > 20 * degree ? 2 : 4) * degree);
}

TEST(ArduSub, ChangesDepthAtItsLimitAndHoldsItInSurge) {
    Dive dive{{}, {.surge = 0.1}};
    dive.go({.depth = 6}, 1, 5s);
    EXPECT_NEAR(dive.firmware.depth_target(), 3 + 5 * 0.3, 0.05);
    dive.run(8s);
    for (int second = 0; second < 14; ++second) {
        dive.run(1s);
        EXPECT_NEAR(dive.firmware.body().depth(), 6, 0.03);
    }
}

TEST(ArduSub, FollowsAPitchAsASlope) {
    Dive dive;
    dive.go({.pitch = 20 * degree, .depth = 99, .hold_depth = false}, 1, 5s);
    EXPECT_NEAR(-dive.firmware.body().climb_rate() / dive.speed(), std::tan(20 * degree), 0.03);
}

TEST(ArduSub, AsksForNoDepthFarBelowAVehicleOnTheBottomNorAboveTheSurface) {
    Helm helm{{}, 4};
    for (int step = 0; step < 100; ++step) helm.depth({.depth = 30}, 1, 4, 0.05);
    EXPECT_DOUBLE_EQ(helm.depth({.depth = 30}, 1, 4, 0.05), 4.5);
    EXPECT_EQ(helm.depth({.depth = -5}, 1, 4, 100), 0);
}

TEST(ArduSub, LetsGoWithin200msOfItsDeadManTimerAndThenTheFailsafeDisarms) {
    Dive dive;
    dive.go({.depth = 9}, 1, 3s);
    dive.orders.reset();
    const Time deadline = dive.now - 20ms + Permit::lifetime;
    dive.run(2s);
    EXPECT_NEAR(dive.firmware.body().climb_rate(), 0, 0.05);
    dive.run(3s);
    dive.expect_let_go(deadline, 50ms);
    EXPECT_FALSE(dive.firmware.armed());
}

TEST(ArduSub, LetsGoAtOnceOfOrdersThatMakeNoSense) {
    for (const Orders& orders : {Orders{Permit::stop}, Orders{4, level, 1}, Orders{Permit::go, level, NAN},
                                 Orders{Permit::go, {.heading = INFINITY}, 1}, Orders{Permit::go, {.depth = NAN}, 1}}) {
        Dive dive;
        dive.go(level, 1, 1s);
        const Time fault = dive.now;
        dive.orders = orders;
        dive.run(1s);
        dive.expect_let_go(fault, 50ms);
    }
}

TEST(ArduSub, LetsGoOfAVehicleThatItCannotHear) {
    Dive dive;
    dive.go(level, 1, 1s);
    const Time fault = dive.now;
    dive.is_heard = false;
    dive.run(1100ms);
    dive.expect_let_go(fault, 550ms);
    EXPECT_FALSE(dive.pilotage.health(dive.now).link);
    EXPECT_THAT(dive.detail(), HasSubstr("is silent"));
}

TEST(ArduSub, YieldsToThePilotUntilStoppedAndPermittedAgain) {
    Dive dive;
    dive.go(level, 1, 1s);
    const Time fault = dive.now;
    dive.firmware.take_over(Mode::manual, true);
    dive.run(1s);
    dive.firmware.take_over(Mode::alt_hold, true);
    dive.orders = {Permit::surface};
    dive.run(1s);
    dive.go(level, 1, 1s);
    dive.expect_let_go(fault, 200ms);
    EXPECT_TRUE(dive.pilotage.health(dive.now).pilot);

    dive.pilotage.order({});
    dive.run(1s);
    EXPECT_GT(dive.sticks.back().value.x, 0);
    EXPECT_FALSE(dive.pilotage.health(dive.now).pilot);
}

TEST(ArduSub, DoesNotSetOffWhenThePilotLaterChoosesDepthHold) {
    Dive dive;
    dive.firmware.take_over(Mode::manual, true);
    dive.run(1s);
    EXPECT_TRUE(dive.pilotage.health(dive.now).link);
    dive.go(level, 1, 1s);
    dive.firmware.take_over(Mode::alt_hold, true);
    dive.run(2s);
    EXPECT_TRUE(dive.sticks.empty());
    EXPECT_THAT(dive.detail(), HasSubstr("not in ALT_HOLD"));
}

TEST(ArduSub, NeverTakesBackWhatThePilotTookEvenWhenAllowedToArmAndSetTheMode) {
    Dive dive{{.arm = true, .set_mode = true}};
    dive.firmware.take_over(Mode::manual, false);
    dive.run(1s);
    dive.go(level, 1, 4s);
    EXPECT_GT(dive.speed(), 0.2);
    dive.firmware.take_over(Mode::manual, true);
    dive.run(3s);
    dive.orders = Orders{};
    dive.run(1s);
    EXPECT_EQ(dive.firmware.mode(), Mode::manual);
    EXPECT_TRUE(dive.firmware.armed());
}

TEST(ArduSub, HoldsStillAndSurfacesWhateverTheTargetAndSpeedSay) {
    Dive dive;
    dive.orders = {Permit::hold, level, 1};
    dive.run(5s);
    EXPECT_EQ(dive.speed(), 0);
    dive.orders = {Permit::surface, {.heading = 1, .depth = 9}, 1};
    dive.run(12s);
    EXPECT_LT(dive.firmware.body().depth(), 0.2);
    EXPECT_EQ(dive.speed(), 0);
    EXPECT_EQ(dive.firmware.body().heading(), 0);
}

TEST(ArduSub, DoesNotTakeItsOwnHeartbeatForTheGroundStations) {
    Dive dive;
    dive.go(level, 1, 1s);
    EXPECT_TRUE(dive.pilotage.health(dive.now).ground_station);
    dive.firmware.set({.ground_station = false});
    dive.run(3s);
    Speaker echo{255, own_component};
    echo.beat(MAV_TYPE_GCS);
    dive.pilotage.telemetry().hear({echo.take().at(0), {1, 1}}, dive.now);
    EXPECT_FALSE(dive.pilotage.health(dive.now).ground_station);
    EXPECT_TRUE(dive.firmware.armed());
}

RC_GTEST_PROP(ArduSub, KeepsItsSticksInRangeWhateverTheVehicleSays, ()) {
    Dive dive;
    dive.orders = {Permit::go,
                   {.heading = *rc::gen::arbitrary<double>(), .depth = *rc::gen::arbitrary<double>()},
                   *rc::gen::arbitrary<double>()};
    for (int step = 0; step < 10; ++step) {
        mavlink_message_t message{.len = 64, .sysid = 1, .compid = 1};
        message.msgid = *rc::gen::element(1, 22, 31, 33, 65, 251, 253);
        const auto bytes = *rc::gen::resize(100, rc::gen::arbitrary<std::array<std::uint8_t, 64>>());
        std::memcpy(message.payload64, bytes.data(), bytes.size());
        dive.run(100ms);
        dive.pilotage.telemetry().hear({message, {1, 1}}, dive.now);
    }
    for (const auto& [stick, time] : dive.sticks) {
        RC_ASSERT(stick.x >= 0 && stick.x <= 500 && stick.y == 0 && stick.z == 500 && std::abs(stick.r) <= 1000);
    }
    RC_ASSERT(std::isfinite(dive.firmware.depth_target()));
}

TEST(ArduSub, NamesWhatIsWrongWithALink) {
    const auto refusal = [](const char* parameter, const hosting::Setting& value) -> std::string {
        try {
            Harness{"ardusub.driver"}.set("link", "/dev/null").set(parameter, value).start();
        } catch (const std::runtime_error& error) {
            return error.what();
        }
        return "";
    };
    for (const char* link : {"", "udp://127.0.0.1:1", "udpin:14550", "udpin::1", "udpin:127.0.0.1:0", "ttyACM0",
                             "udpout:127.0.0.1:65536", "udpin:127.0.0.1:1x", "tcp:127.0.0.1:1", "udpin:127.0.0.1:"}) {
        EXPECT_THAT(refusal("link", link), HasSubstr("write udpin:HOST:PORT")) << link;
    }
    EXPECT_THAT(refusal("link", "/dev/null"), HasSubstr("not a serial port"));
    EXPECT_THAT(refusal("link", "/dev/no-such-port"), HasSubstr("cannot open /dev/no-such-port: No such file"));
    EXPECT_THAT(refusal("baud", 9600), HasSubstr("choose from 57600, 115200"));
    EXPECT_THAT(refusal("least_stick", 900), HasSubstr("above 'cruise_stick'"));
}

}  // namespace
}  // namespace wrasse::ardusub
