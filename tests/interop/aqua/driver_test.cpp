// aqua.driver and aqua.camera against a robot on rospy.
#include "peers.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/control.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/safety.hpp>
#include <wrasse/messages/sensors.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace wrasse::testing {
namespace {

using ::testing::Contains;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pointwise;
using Numbers = std::vector<double>;

const FlipperCommand swimming{.offset = {0.1, 0.2, 0.3, -0.1, -0.2, -0.3},
                              .amplitude = {0.31, 0.32, 0.33, 0.34, 0.35, 0.36},
                              .frequency = {2.1, 2.2, 2.3, 2.4, 2.5, 2.6},
                              .phase = {0, 3, 0.5, 1, 2, 1.5}};

/// A driver that is given whichever of these members have a value, again and again.
struct Driven {
    explicit Driven(const char* input = "flippers") {
        Master::instance();
        node.connect(input);
    }

    void until(const std::string& what, const auto& condition) {
        wait_until(what, [&] {
            now += 50ms;
            node.advance(50ms);
            if (permit) node.feed("permit", Permit{*permit}, now);
            if (flippers) node.feed("flippers", *flippers, now);
            if (body) node.feed("command", *body, now);
            return condition();
        });
    }

    void idle() {
        until("a while has passed", [steps = std::make_shared<int>()] { return ++*steps > 50; });
    }
    void await_link() {
        until("the link is up", [this] { return node.last<Health>("health").link; });
    }
    void await_trouble(const std::string& detail) {
        until("the link is down, as " + detail, [&] {
            const auto health = node.last<Health>("health");
            return !health.link && health.detail.view().find(detail) != std::string::npos;
        });
    }
    void await_warning(const std::string& text) {
        until("it warns: " + text, [&] { return ::testing::Value(node.warnings(), Contains(HasSubstr(text))); });
    }
    void drive(const RospyRobot& robot) {
        await_link();
        permit = Permit::go;
        if (!body) flippers = swimming;
        until("the robot is driven", [&] { return robot.driven(); });
    }

    Harness node{"aqua.driver"};
    std::optional<std::uint8_t> permit;
    std::optional<FlipperCommand> flippers;
    std::optional<BodyCommand> body;
    Time now{};
};

Numbers newest_legs(const RospyRobot& robot, const char* field) {
    const std::vector all = robot.heard("periodic_leg_command");
    return all.empty() ? Numbers{} : all.back()[field].get<Numbers>();
}

auto near(const Numbers& values) { return Pointwise(DoubleNear(1e-4), values); }

void expect_to_be_stopped(const RospyRobot& robot) {
    wait_until("the robot has its stop",
               [&] { return robot.stopped() && ::testing::Value(newest_legs(robot, "leg_offsets"), Each(0)); });
    EXPECT_THAT(newest_legs(robot, "amplitudes"), Each(0));
}

TEST(AquaDriver, ReadsBothVersionsOfTheStateWithTheirSigns) {
    struct Case {
        const char* version;
        std::array<const char*, 3> degrees;
        Numbers quaternion;
    };
    // Right side down is +x for both. The robot's nose up is our -y, and its right is our -z.
    for (const auto& [version, degrees, quaternion] :
         {Case{"2016", {"60", "0", "0"}, {0.5, 0, 0, 0.86603}}, Case{"2019", {"0", "60", "0"}, {0, -0.5, 0, 0.86603}},
          Case{"2019", {"0", "0", "60"}, {0, 0, -0.5, 0.86603}}}) {
        const RospyRobot robot{{"--state", version, "--depth", "3.5", "--angles", degrees[0], degrees[1], degrees[2]}};
        Driven driver;
        driver.await_link();
        const Pose pose = driver.node.last<PoseStamped>("state").pose;
        const auto [x, y, z, w] = pose.orientation;
        EXPECT_THAT((Numbers{x, y, z, w}), near(quaternion));
        EXPECT_EQ(pose.position.z, -3.5);
        EXPECT_EQ(driver.node.last<Depth>("depth").depth, 3.5);
        // The IMU says level.
        if (z == 0) driver.await_warning("differ on which way is up");
    }
}

TEST(AquaDriver, ReadsTheImuAndTheBatteryAndSendsNothingWithoutAPermit) {
    const RospyRobot robot{{"--uncalibrated"}};
    Driven driver;
    driver.flippers = swimming;
    driver.await_link();
    driver.until("all has come", [&] {
        return driver.node.last<Health>("health").voltage > 0 && !driver.node.sent<Imu>("imu").empty();
    });
    const auto imu = driver.node.last<Imu>("imu");
    EXPECT_THAT((Numbers{imu.orientation.z, imu.orientation.w, imu.angular_velocity.x, imu.angular_velocity.y,
                         imu.angular_velocity.z, imu.linear_acceleration.x, imu.linear_acceleration.y,
                         imu.linear_acceleration.z, imu.orientation_covariance[8]}),
                near({0.6, 0.8, 0.1, 0.2, 0.3, -1, 2, 9.5, 0.5}));
    EXPECT_EQ(driver.node.last<Health>("health").battery, 0.75);
    EXPECT_EQ(driver.node.last<Health>("health").voltage, 27.5);

    driver.idle();
    driver.permit = Permit::stop;
    driver.idle();
    driver.node.stop();
    EXPECT_THAT(robot.orders(), IsEmpty());
    EXPECT_THAT(robot.heard("periodic_leg_command"), IsEmpty());
    EXPECT_THAT(robot.heard("keepalive"), IsEmpty());
}

TEST(AquaDriver, SetsTheRobotUpAndSendsEachFlippersStroke) {
    const RospyRobot robot{{"--uncalibrated", "--stock-autopilot"}};
    Driven driver;
    driver.node.set("zero_depth", true);
    driver.drive(robot);
    EXPECT_THAT(robot.orders(), ElementsAre("zerodepth", "calibrate", "set_autopilot_mode 0", "set_3Dauto_mode 0",
                                            "set_gait flexible-sine", "pause False"));
    driver.until("the flippers are in place", [&] {
        const nlohmann::json legs =
            robot.heard("periodic_leg_command").empty() ? nlohmann::json{} : robot.heard("periodic_leg_command").back();
        const auto is = [&](const char* field, const Numbers& values) {
            return legs.contains(field) && ::testing::Value(legs[field].get<Numbers>(), near(values));
        };
        return is("leg_offsets", {0.1, 0.2, 0.3, -0.1, -0.2, -0.3}) &&
               is("amplitudes", {0.31, 0.32, 0.33, 0.34, 0.35, 0.36}) &&
               is("frequencies", {2.1, 2.2, 2.3, 2.4, 2.5, 2.6}) && is("phase_offsets", {0, 3, 0.5, 1, 2, 1.5}) &&
               is("leg_velocities", Numbers(6));
    });
    driver.node.stop();
    expect_to_be_stopped(robot);
}

TEST(AquaDriver, SendsBodyCommandsWithTheRobotsSigns) {
    const RospyRobot robot{{"--curt", "--depth", "2"}};
    Driven driver{"command"};
    driver.node.set("zero_depth", true);
    const auto expect_command = [&](const Numbers& values) {
        driver.until("the command has come", [&] {
            const std::vector all = robot.heard("command");
            Numbers last;
            for (const char* field : {"speed", "heave", "roll", "pitch", "yaw"}) {
                if (!all.empty()) last.push_back(all.back()[field]);
            }
            return ::testing::Value(last, near(values));
        });
    };
    // Ahead, up, right side down, nose down and to the left, which for the robot is a negative yaw.
    driver.body = {.surge = 0.5, .heave = 0.4, .roll = 0.3, .pitch = 0.2, .yaw = 0.1};
    driver.drive(robot);
    expect_command({0.5, 0.4, 0.3, 0.2, -0.1});
    driver.body = {.surge = -1, .heave = -1.5, .roll = 2, .pitch = -2, .yaw = -2};
    expect_command({0, -1, 1, -1, 1});
    driver.body->roll = NAN;
    expect_command({0, 0, 0, 0, 0});

    // The gauge is not zeroed under water, and an answer of false is no refusal.
    EXPECT_EQ(robot.orders().at(0), "set_autopilot_mode 0");
    EXPECT_EQ(robot.orders().at(1), "set_gait hover-midoff");
    driver.await_warning("the gauge is not zeroed");
    driver.await_warning("set_gait answered false");
}

TEST(AquaDriver, StopsTheRobotOnEveryWayOut) {
    const RospyRobot robot;
    std::optional<Driven> driver{std::in_place};
    const auto expect_stop_after = [&](const auto& change) {
        driver->drive(robot);
        change();
        driver->until("the robot is stopped", [&] { return robot.stopped(); });
        expect_to_be_stopped(robot);
    };
    expect_stop_after([&] { driver->permit = Permit::stop; });
    expect_stop_after([&] { driver->permit.reset(); });
    expect_stop_after([&] { driver->flippers.reset(); });
    expect_stop_after([&] { driver->flippers->phase[5] = NAN; });

    // The control thread hangs.
    driver->drive(robot);
    expect_to_be_stopped(robot);

    driver->drive(robot);
    driver.reset();
    expect_to_be_stopped(robot);
}

TEST(AquaDriver, SaysWhyThereIsNoLink) {
    for (const auto& [options, detail] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"--state", "unknown"}, "neither the StateMsg of 2016 nor of 2019"},
             {{"--fail", "set_gait"}, "/aqua/set_gait is missing, or has failed"},
             {{"--hang", "pause"}, "/aqua/pause does not answer"}}) {
        const RospyRobot robot{options};
        Driven driver;
        driver.permit = Permit::go;
        driver.flippers = swimming;
        driver.await_trouble(detail);
        driver.node.stop();
        EXPECT_THAT(robot.heard("periodic_leg_command"), IsEmpty());
    }
}

TEST(AquaDriver, TakesARepeatedReadingForNoneAndQueriesAPercentage) {
    const RospyRobot robot{{"--stuck", "--dod", "35"}};
    Driven driver;
    driver.await_warning("set 'empty_dod' to 100");
    driver.until("a depth has come", [&] { return !driver.node.sent<Depth>("depth").empty(); });
    driver.await_trouble("nothing new comes on /aqua/state");
    EXPECT_EQ(driver.node.sent<Depth>("depth").size(), 1);
}

TEST(AquaDriver, WaitsForTheMasterAndOutlivesRestartsOfTheRobotAndOfTheMaster) {
    Master::instance().kill();
    Driven driver;
    driver.await_trouble("no ROS master answers at http://127.0.0.1");
    std::optional<RospyRobot> robot{std::in_place};
    const auto expect_set_up_again = [&] {
        driver.drive(*robot);
        driver.until("it is set up", [&] { return ::testing::Value(robot->orders(), Contains("pause False")); });
        driver.drive(*robot);
    };
    expect_set_up_again();
    robot.emplace();
    expect_set_up_again();

    // The robot's nodes stay unknown to the new master, and the connections to them stand.
    Master::instance().kill();
    driver.idle();
    Master::instance().start();
    for (int pause = 0; pause < 3; ++pause) driver.idle();
    const std::size_t heard = robot->heard("periodic_leg_command").size();
    driver.node.clear();
    driver.until("both ways work", [&] {
        return robot->heard("periodic_leg_command").size() > heard + 10 && driver.node.sent<Depth>("depth").size() > 5;
    });

    // The robot's computer reboots.
    robot.reset();
    Master::instance().kill();
    driver.await_trouble("no ROS master answers");
    robot.emplace();
    expect_set_up_again();
}

TEST(AquaEmulator, TurnsBodyCommandsIntoTheStrokesOfTheRobotsGait) {
    Master::instance().start();
    Harness robot{"aqua.emulator"};
    Driven driver{"command"};
    driver.permit = Permit::go;
    driver.body = {.surge = 0.5, .yaw = 0.25};
    driver.until("the right flippers beat harder, for a turn to the left", [&] {
        const auto flippers = robot.feed("depth", Depth{1}).advance(10ms).last<FlipperCommand>("flippers");
        return ::testing::Value(flippers.amplitude, near({0.0873, 0.0873, 0.0873, 0.2618, 0.2618, 0.2618}));
    });
    EXPECT_EQ(driver.node.last<Depth>("depth").depth, 1);
}

TEST(AquaCamera, ConvertsColoursAndLeavesOutWhatItCannotRead) {
    const RospyRobot robot;
    for (const std::string encoding : {"rgb8", "bgra8", "bayer_rggb8", "bayer_grbg8"}) {
        Harness camera{"aqua.camera"};
        camera.set("uri", "ros://aqua/image_" + encoding);
        wait_until("an image has come", [&] { return !camera.produce(1).sent<Image>("image").empty(); });
        const auto image = camera.last<Image>("image");
        EXPECT_EQ(image.encoding, "bgr8");
        EXPECT_THAT(std::vector(image.row(2).begin() + 3, image.row(2).begin() + 6), ElementsAre(50, 100, 200))
            << encoding;
    }
    for (const auto& [encoding, cause] : {std::pair{"bgr8", "36 bytes, 12 to a row"}, {"32FC1", "is not 8-bit"}}) {
        Harness camera{"aqua.camera"};
        camera.set("uri", std::string{"ros://aqua/image_"} + encoding);
        wait_until("it warns", [&] { return !camera.produce(1).warnings().empty(); });
        EXPECT_THAT(camera.warnings(), ElementsAre(HasSubstr(cause)));
        EXPECT_THAT(camera.sent<Image>("image"), IsEmpty());
    }
}

}  // namespace
}  // namespace wrasse::testing
