#include <gmock/gmock.h>
#include <malloc.h>
#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>

#include <cmath>
#include <map>
#include <numbers>
#include <random>
#include <regex>

#include "steering/prediction_log.hpp"
#include "support/files.hpp"
#include "vehicle/sections.hpp"

namespace wrasse::report {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr double degree = std::numbers::pi / 180;
constexpr std::int64_t tenth = 100'000'000;

/// By `degrees` about a unit axis.
Quaternion turned(double degrees, Vector3 axis) {
    const double sine = std::sin(degrees * degree / 2);
    return {sine * axis.x, sine * axis.y, sine * axis.z, std::cos(degrees * degree / 2)};
}

std::string page_of(Harness& node) { return testing::read_file(node.stop().folder() / "report.html"); }

/// The first group of each match.
std::vector<std::string> found(const std::string& html, const char* pattern) {
    const std::regex expression{pattern};
    return {std::sregex_token_iterator{html.begin(), html.end(), expression, 1}, {}};
}

TEST(VehicleReport, ARealVehicleIsJudgedByItsOwnSensors) {
    Harness node{"report.vehicle"};
    node.set_run_record(R"({"nodes": {"vehicle": {"type": "aqua.driver"}}})");
    for (int i = 0; i <= 200; ++i) {
        const Time time{i * tenth};
        node.put("depth", Depth{i % 2 == 0 ? 3.04 : 2.96}, time).put("target", Target{.depth = 3}, time);
        node.put("pose", PoseStamped{.pose = {.position = {0.06 * i, 0.08 * i}}}, time).put("speed", Speed{1}, time);
        node.feed("imu", Imu{.orientation = turned(i == 77 ? -2.5 : 1, {.x = 1})}, time);
    }
    EXPECT_THAT(page_of(node),
                AllOf(HasSubstr("<b>20 m</b>swum in 20 s, by its own reckoning"), HasSubstr("<b>4.0 cm</b>"),
                      HasSubstr("<b>2.5°</b>"), HasSubstr("coloured by the speed asked for"), Not(HasSubstr("simulat")),
                      Not(HasSubstr("contact"))));
}

TEST(VehicleReport, ASimulatedDiveSaysSoAndShowsTheTruthAndTheScore) {
    Harness node{"report.vehicle"};
    node.set_run_record(R"({"seed": 9, "nodes": {"vehicle": {"type": "sim.vehicle"}}})").connect("score");
    for (int i = 0; i <= 100; ++i) {
        const Time time{i * tenth};
        node.put("truth", Odometry{.pose = {.pose = {.position = {0.1 * i, 0, -3.1}}}}, time);
        node.put("depth", Depth{3}, time).put("target", Target{.depth = 3}, time).feed("imu", Imu{}, time);
    }
    node.feed("score",
              Score{.measures = std::vector<Measure>{{"distance_m", 1234}, {"contacts", 1}},
                    .contacts = std::vector<Point>{{5, 0}},
                    .hovered = std::vector<Point>{{1, 0}, {2, 0}},
                    .missed = std::vector<Point>{{10, 0.5}}},
              10s);
    EXPECT_THAT(
        page_of(node),
        AllOf(HasSubstr("This dive was simulated,</b> with seed 9"), HasSubstr("<b>1.23 km</b>"),
              HasSubstr("<b>10.0 cm</b>"), HasSubstr("<b>1</b>contact with"), HasSubstr("<b>2 of 3</b>"),
              // 10 m fill 896 units, on a sheet of 1000 by 194 whose y runs down.
              HasSubstr("(500.0,97.0)\"><title>Contact"), HasSubstr("(948.0,52.2)\"><title>Rare object, passed"),
              HasSubstr("h89.6v-5"), HasSubstr(">1 m<")));
}

TEST(VehicleReport, AnAttitudeAloneOrNothingAtAllStillGivesAPage) {
    Harness silent{"report.vehicle"};
    EXPECT_THAT(page_of(silent.start()), AllOf(HasSubstr("<h1>Dive report"), HasSubstr("No attitude reached")));
    Harness node{"report.vehicle"};
    node.feed("imu", Imu{}, 1s).feed("imu", Imu{}, 2s);
    EXPECT_THAT(page_of(node), AllOf(HasSubstr("There is no map"), HasSubstr("<b>Roll."), Not(HasSubstr("<b>Depth."))));
}

TEST(VehicleReport, WithoutATitleItLeavesTheHeadingToAnotherReport) {
    for (const bool is_first : {true, false}) {
        const testing::TemporaryFolder folder;
        if (is_first) publish(folder.path(), "sim/track", {}, {});
        publish(folder.path(), "steer/report", {"North wall", ""}, {});
        if (!is_first) publish(folder.path(), "sim/track", {}, {});
        EXPECT_THAT(found(testing::read_file(folder / "report.html"), "<h1>(.*?)<"), ElementsAre("North wall"));
    }
}

TEST(VehicleReport, ASensorThatFellSilentIsNotTakenAtItsLastWord) {
    Harness node{"report.vehicle"};
    node.put("depth", Depth{3});
    for (int i = 0; i < 10; ++i)
        node.put("target", Target{.depth = i < 2 ? 3.0 : 8}, i * 1s).feed("imu", Imu{}, i * 1s);
    EXPECT_THAT(page_of(node), HasSubstr("<b>0.0 cm</b>"));
}

TEST(SwimLog, HeadingAndItsTargetPassHalfATurnWithoutAJump) {
    SwimLog log{0.45};
    for (int i = 0; i <= 40; ++i) {
        const Target target{.heading = std::remainder(10 * i + 5, 360) * degree};
        log.add({.time = i * tenth, .attitude = turned(10 * i, {.z = 1}), .target = target});
    }
    EXPECT_NEAR(log.heading.actual.whole().highest.value, 400, 1e-6);
    EXPECT_NEAR(log.heading.target.whole().highest.value, 405, 1e-6);
    EXPECT_NEAR(log.heading.target.whole().lowest.value, 5, 1e-6);
}

TEST(SwimLog, OnlyOneOfPitchAndDepthHasATargetAtATime) {
    SwimLog log{0.45};
    log.add({.time = 0, .attitude = turned(12, {.y = 1}), .target = Target{.pitch = 1, .depth = 4}});
    log.add({.time = tenth, .target = Target{.pitch = 10 * degree, .depth = 9, .hold_depth = false}});
    EXPECT_NEAR(log.pitch.actual.whole().highest.value, 12, 1e-9);
    EXPECT_NEAR(log.pitch.target.whole().mean().value, 10, 1e-9);
    EXPECT_EQ(log.depth.target.whole().mean().value, 4);
}

TEST(Postures, EachSpeedShowsWhereItsFlippersPointedMostOften) {
    Postures postures;
    const auto pairs = [](double front, double middle, double rear) {
        return FlipperCommand{
            .offset = {front * degree, middle * degree, rear * degree, front * degree, middle * degree, rear * degree}};
    };
    for (const double front : {90, -90, 90}) postures.add(pairs(front, 180, -45), 0);
    postures.add(pairs(15, 0, 0), 1);
    const std::string html = postures.drawings();
    // A blade is drawn trailing, and SVG turns clockwise, so -90 points down.
    EXPECT_THAT(found(html, R"(fill-opacity="1"><path transform="rotate\((.*?)\))"),
                ElementsAre("-90", "-180", "-315", "-15", "0", "0"));
    EXPECT_THAT(html, AllOf(HasSubstr("Hovering:</b> 75%"), HasSubstr("Fast:</b> 25%"), Not(HasSubstr("Slow:"))));
}

TEST(VehicleReport, WildValuesNeverReachThePage) {
    const std::array values{0.0, 1.0, -0.3, 1e-310, 9e7, -1e308, HUGE_VAL, std::nan("")};
    for (int seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        const auto any = [&] { return values[random() % values.size()]; };
        SwimLog log{0.45};
        for (int i = 0; i <= seed % 20; ++i) {
            log.add({i * tenth,
                     {any(), any(), any(), any()},
                     any(),
                     Point{any(), any(), any()},
                     any(),
                     any(),
                     Target{any(), any(), any(), any(), random() % 2 == 0},
                     FlipperCommand{.offset = {any(), any()}}});
        }
        for (const Section& section : vehicle_sections(log, {}, Evidence::sensors)) {
            ASSERT_THAT(section.html, AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf")))) << "seed " << seed;
        }
    }
}

TEST(VehicleReport, EightHoursTakeLittleMemoryAndASmallPageThatKeepsTheWorstMoment) {
    const std::size_t before = mallinfo2().uordblks;
    SwimLog log{0.45};
    Point place;
    for (int i = 0; i < 8 * 36'000; ++i) {
        const double v = i % 600 < (i / 600 == 123 ? 300 : 50) ? 0 : 1;
        const double heading = 9 * std::sin(i / 3000.0);
        place = {place.x + 0.045 * v * std::cos(heading), place.y + 0.045 * v * std::sin(heading)};
        log.add({i * tenth, turned(i == 99'999 ? 17 : 0, {.x = 1}), 3 + std::sin(i), place, 0.45 * v, v,
                 Target{.heading = heading, .depth = 3}, FlipperCommand{}});
    }
    EXPECT_LT(mallinfo2().uordblks, before + 2'000'000);
    EXPECT_NEAR(log.track.length(), 0.045 * (480 * 550 - 250), 2);
    EXPECT_GT(log.track.waypoints().size(), Track::capacity / 3);
    EXPECT_EQ(log.track.waypoints().back().place.x, place.x);
    EXPECT_THAT(log.pauses, ::testing::Contains(::testing::Field(&Pause::begin, 123 * 600 * tenth)));

    std::string html;
    for (const Section& section : vehicle_sections(log, {}, Evidence::truth)) html += section.html;
    EXPECT_LT(html.size(), 400'000);
    EXPECT_THAT(html, AllOf(HasSubstr("<b>17.0°</b>"), HasSubstr("the longest 100 of 480")));
}

Image small_image() { return as_image(std::vector<std::uint8_t>(48), {8, 6}, 1); }

Steering sure_of(int yaw, int pitch, float doubt = 0) {
    Steering steering{.yaw_uncertainty = doubt, .pitch_uncertainty = doubt};
    steering.yaw.at(yaw + straight_ahead) = steering.pitch.at(pitch + straight_ahead) = 1;
    return steering;
}

TEST(SteeringReport, PositiveClassesPointLeftAndUp) {
    Harness node{"report.steering"};
    node.put("image", small_image()).feed("steering", sure_of(2, 1, 0.25F));
    node.put("image", small_image(), 1s).feed("steering", sure_of(-3, 0), 1s);
    const std::string page = page_of(node);
    EXPECT_THAT(page, AllOf(HasSubstr("Yaw left 2, pitch up 1"), HasSubstr("Yaw right 3, pitch level"),
                            HasSubstr("Uncertainty 25%"), HasSubstr("left 2: 100%"), HasSubstr("need ground truth")));
    // Both frames are in both galleries.
    EXPECT_THAT(found(page, R"(transform="rotate\((\d+)\))"), ElementsAre("180", "270", "360", "180", "270", "360"));
}

TEST(SteeringReport, TheScoreStandsBesideThePapersTrialsWithAWarning) {
    Harness node{"report.steering"};
    node.feed("score", Score{std::vector<Measure>{{"coral_over_10pct", 0.975}, {"nearest_obstacle_mean_m", 0.514}}});
    EXPECT_THAT(page_of(node), AllOf(HasSubstr("10% coral<td><b>97.5%"), HasSubstr("<b>0.51 m"),
                                     HasSubstr("not comparable"), HasSubstr("No prediction reached")));
}

TEST(SteeringReport, APredictionThatIsNotANumberIsCountedAndLeftOut) {
    Harness node{"report.steering"};
    node.put("image", small_image()).feed("steering", sure_of(0, 0, std::nanf("")));
    EXPECT_THAT(page_of(node), AllOf(HasSubstr("no probabilities: 1 prediction."), Not(HasSubstr("<img"))));
}

TEST(PredictionLog, ALongDiveKeepsEvenFramesAndItsLeastCertainMoments) {
    const std::map<int, float> doubts{{7, 0.7F}, {50'001, 0.8F}, {50'002, 0.9F}, {99'998, 0.6F}};
    const Image image = small_image();
    PredictionLog log;
    for (int i = 0; i < 100'000; ++i) log.add(i, image, sure_of(0, 0, doubts.contains(i) ? doubts.at(i) : 0.1F));
    const auto at = [](auto time) { return ::testing::Field(&PredictedFrame::time, time); };
    const auto near = [&](int time) { return at(AllOf(::testing::Gt(time - 5000), ::testing::Lt(time + 5000))); };
    EXPECT_THAT(log.least_certain(3), ElementsAre(at(7), at(50'002), at(99'998)));
    EXPECT_THAT(log.evenly_spaced(2), ElementsAre(near(25'000), near(75'000)));
    EXPECT_LE(log.evenly_spaced(1000).size(), 36);
}

}  // namespace
}  // namespace wrasse::report
