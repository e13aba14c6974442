#include <wrasse/harness.hpp>
#include <wrasse/messages/control.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/safety.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace wrasse {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

/// A supervisor whose inputs keep coming, with the values of these members.
struct Supervised {
    explicit Supervised(const char* vehicle) { node.set("vehicle", vehicle); }

    /// Returns the last action.
    std::uint8_t run(Time duration = 20ms) {
        for (const Time end = now + duration; now < end;) {
            now += 20ms;
            node.clear().put("target", target, now).put("speed", speed, now).put("imu", imu, now);
            if (image) node.put("image", *image, now);
            node.put("depth", depth, now).put("health", health, now).advance(20ms);
        }
        return node.last<Permit>("permit").action;
    }

    Supervised& arm() {
        run();
        node.set("armed", true);
        return *this;
    }

    void expect_refusal(const char* cause) {
        EXPECT_THAT([&] { node.set("armed", true); }, ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
    }

    Harness node{"safety.supervisor"};
    Target target{.heading = 1, .depth = 5};
    Speed speed{0.8};
    Imu imu;
    Depth depth{0};
    Health health{.link = true, .ground_station = true};
    std::optional<Image> image;
    Time now{};
};

TEST(Supervisor, PassesTheMissionOnOnlyWhileArmed) {
    Supervised aqua{"aqua"};
    EXPECT_EQ(aqua.run(5s), Permit::stop);
    EXPECT_EQ(aqua.node.last<Speed>("speed").v, 0);
    EXPECT_EQ(aqua.arm().run(), Permit::go);
    EXPECT_EQ(aqua.node.last<Speed>("speed").v, 0.8);
    EXPECT_EQ(aqua.node.last<Target>("target").depth, 5);
    aqua.node.set("armed", false);
    EXPECT_EQ(aqua.run(), Permit::stop);
    EXPECT_THAT(aqua.node.warnings(), IsEmpty());
}

TEST(Supervisor, RefusesToBeginArmedOrToFightAPilot) {
    Supervised armed{"aqua"};
    armed.node.set("armed", true);
    EXPECT_THAT([&] { armed.run(); }, ThrowsMessage<std::runtime_error>(HasSubstr("cannot begin armed")));
    Supervised stubborn{"bluerov2"};
    stubborn.node.set("on_pilot", "ignore");
    EXPECT_THAT([&] { stubborn.run(); }, ThrowsMessage<std::runtime_error>(HasSubstr("on_pilot")));
}

TEST(Supervisor, RefusesArmingWithEachReasonAndSaysThemInTheReport) {
    Supervised rov{"bluerov2"};
    rov.health = {.leak = true, .detail = "no heartbeat"};
    rov.run(4s);
    EXPECT_EQ(rov.node.metrics().at("not_ready"), 2);
    EXPECT_THAT(rov.node.warnings(), ElementsAre("not ready: the vehicle reports a leak",
                                                 "not ready: there is no link to the vehicle (no heartbeat)"));
    rov.expect_refusal("a leak; there is no link");
    rov.node.set("armed", false);
    rov.health = {.link = true, .ground_station = true};
    EXPECT_EQ(rov.run(5s), Permit::stop);
    EXPECT_EQ(rov.node.metrics().at("not_ready"), 0);
    EXPECT_EQ(rov.arm().run(), Permit::go);
    rov.expect_refusal("under way already");
}

TEST(Supervisor, ARefusedArmingDoesNotEndARescue) {
    Supervised aqua{"aqua"};
    aqua.depth = {4};
    aqua.health.leak = true;
    EXPECT_EQ(aqua.run(), Permit::surface);
    aqua.node.set("arm_after_s", 0.0).set("arm_at_depth", 0.0);
    aqua.expect_refusal("leak");
    aqua.node.set("armed", false);  // The host's undoing.
    EXPECT_EQ(aqua.run(), Permit::surface);
    aqua.node.set("armed", false);
    EXPECT_EQ(aqua.run(), Permit::stop);
}

TEST(Supervisor, ARestartReportsOnlyTheFaultsThatOutlastItsStart) {
    Supervised aqua{"aqua"};
    aqua.node.connect("image");
    aqua.health.link = false;
    aqua.run(300ms);
    aqua.depth = {4};
    aqua.run(300ms);
    aqua.health.link = true;
    EXPECT_EQ(aqua.run(5s), Permit::surface);
    EXPECT_THAT(aqua.node.warnings(), ElementsAre(HasSubstr("began under water"), HasSubstr("no image has come")));
}

TEST(Supervisor, APreflightMovesNothingEvenUnderWater) {
    Supervised aqua{"aqua"};
    aqua.node.set("preflight", true);
    aqua.depth = {4};
    EXPECT_EQ(aqua.run(1s), Permit::stop);
    aqua.expect_refusal("preflight");
    EXPECT_EQ(aqua.run(1s), Permit::stop);
}

TEST(Supervisor, AnUnarmedVehicleStaysStillWhenItIsTakenDown) {
    Supervised aqua{"aqua"};
    aqua.run(61s);
    aqua.depth = {40};
    EXPECT_EQ(aqua.run(1s), Permit::stop);
    Supervised rov{"bluerov2"};
    rov.depth = {4};
    EXPECT_EQ(rov.run(1s), Permit::stop);
}

TEST(Supervisor, AFaultBeforeTheTriggerMovesAquaOnlyUnderWater) {
    Supervised aqua{"aqua"};
    aqua.node.set("arm_after_s", 100.0);
    aqua.arm().health.leak = true;
    EXPECT_EQ(aqua.run(5s), Permit::stop);
    aqua.depth = {1.1};
    EXPECT_EQ(aqua.run(), Permit::surface);
    EXPECT_THAT(aqua.node.warnings(), Contains(HasSubstr("a leak; the vehicle surfaces")));
}

TEST(Supervisor, OnlyTheTetheredVehicleNeedsItsGroundStation) {
    for (const auto& [vehicle, action] : {std::pair{"aqua", Permit::go}, {"bluerov2", Permit::surface}}) {
        Supervised dive{vehicle};
        dive.arm().depth = {5};
        dive.health.ground_station = false;
        EXPECT_EQ(dive.run(1s), action) << vehicle;
    }
}

TEST(Supervisor, ABlueRovStopsOnceItHasSurfacedAndStaysStopped) {
    Supervised rov{"bluerov2"};
    rov.node.set("min_voltage", 13.0);
    rov.arm().depth = {5};
    rov.health.voltage = 12.5;
    EXPECT_EQ(rov.run(1900ms), Permit::go);
    EXPECT_EQ(rov.run(200ms), Permit::surface);
    EXPECT_EQ(rov.node.last<Target>("target").depth, 0.3);
    rov.health.voltage = 14;
    EXPECT_EQ(rov.run(5s), Permit::surface);
    rov.depth = {0.4};
    EXPECT_EQ(rov.run(), Permit::stop);
    rov.depth = {3};
    EXPECT_EQ(rov.run(5s), Permit::stop);
    EXPECT_EQ(rov.arm().run(), Permit::go);
}

TEST(Supervisor, APilotPrevailsOverAnAscentAndKeepsTheVehicle) {
    Supervised rov{"bluerov2"};
    rov.arm().depth = {5};
    rov.health.leak = true;
    EXPECT_EQ(rov.run(), Permit::surface);
    rov.health.pilot = true;
    EXPECT_EQ(rov.run(), Permit::stop);
    rov.health.pilot = false;
    EXPECT_EQ(rov.run(5s), Permit::stop);
}

TEST(Supervisor, AFlickeringFaultIsOneHoldAndOneLine) {
    Supervised aqua{"aqua"};
    aqua.arm().depth = {5};
    for (int flicker = 0; flicker < 45; ++flicker) {
        aqua.speed = {NAN};
        aqua.run();
        aqua.speed = {1};
        EXPECT_NE(aqua.run(480ms), Permit::go);
    }
    EXPECT_THAT(aqua.node.warnings(), ElementsAre(HasSubstr("not finite"), HasSubstr("the vehicle surfaces")));
}

TEST(Supervisor, NoiseInPartOfALargePictureIsNotAFrozenCamera) {
    Supervised aqua{"aqua"};
    std::vector<std::uint8_t> pixels(std::size_t{640} * 480);
    aqua.image = Image{.data = pixels};
    aqua.arm();
    for (std::uint8_t frame = 1; frame < 40; ++frame) {
        for (std::size_t y = 200; y < 300; ++y) std::fill_n(&pixels[y * 640 + 200], 200, frame);
        aqua.image = Image{.data = pixels};
        EXPECT_EQ(aqua.run(100ms), Permit::go);
    }
    EXPECT_EQ(aqua.run(2s), Permit::hold);
}

TEST(Supervisor, SendsOnlyFiniteValuesWhateverItIsGivenOrToldToIgnore) {
    const std::array<double, 8> values{NAN, INFINITY, -INFINITY, 1e308, -1e308, 0, 0.7, -3};
    for (const char* answer : {"ignore", "hold", "surface"}) {
        std::mt19937 random{1};
        Supervised aqua{"aqua"};
        aqua.node.set("on_non_finite", answer).set("on_attitude", "ignore");
        aqua.arm();
        for (int step = 0; step < 2000; ++step) {
            const std::array fields{&aqua.target.roll,       &aqua.target.pitch,  &aqua.target.heading,
                                    &aqua.target.depth,      &aqua.speed.v,       &aqua.depth.depth,
                                    &aqua.imu.orientation.z, &aqua.health.battery};
            double& field = *fields.at(random() % fields.size());
            const double before = std::exchange(field, values.at(random() % values.size()));
            aqua.run();
            const auto sent = aqua.node.last<Target>("target");
            for (const double value : {sent.roll, sent.pitch, sent.heading, sent.depth})
                ASSERT_TRUE(std::isfinite(value));
            ASSERT_NEAR(aqua.node.last<Speed>("speed").v, 0.5, 0.5);
            field = before;
        }
    }
}

}  // namespace
}  // namespace wrasse
