#include "course.hpp"
#include "support/program.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/control.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <numbers>

namespace wrasse::mission {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr double pi = std::numbers::pi;

auto is_refused_with(const std::string& text) { return ThrowsMessage<std::runtime_error>(HasSubstr(text)); }

TEST(Course, IsReadInAnyOfItsSpellings) {
    const Course course{{.heading = -pi / 2, .depth = 4.5, .duration = 90}, {.speed = 0.5, .length = 250}};
    for (const char* text : {"heading -90 deg, depth 4.5 m, for 90 s; speed 0.5, for 250 m",
                             "For 1.5min Depth +4.5M Heading -90°\r\n\n# then; slowly\r\tspeed .5 for 0.25 km;"}) {
        EXPECT_EQ(parse_course(text), course) << text;
    }
}

TEST(Course, NamesTheLegAndTheFault) {
    for (const auto& [text, fault] : std::vector<std::pair<std::string, std::string>>{
             {" ; ", "has no legs"},
             {"for 1 s; heding 90 deg", "leg 2: 'heding' is not heading, depth, speed or for"},
             {"heading 90, for 1 s", "'heading 90' needs one of these units: deg, °, rad"},
             {"heading 90 rad for 1 s", "from -6.3 to 6.3 rad, not 90"},
             {"depth 12 ft for 1 s", "'depth 12' needs one of these units: m"},
             {"depth -4 m for 1 s", "from 0 to 11000 m, not -4"},
             {"for 1,500 m", "a number such as 4.5 after it, not '1,500'"},
             {"depth nan m for 1 s", "not nan"},
             {"for", "'for' needs a number"},
             {"speed 0.4 m/s for 1 s", "'m/s' is not"},
             {"speed 50, for 1 s", "from 0 to 1, not 50"},
             {"depth 4 m", "never ends"},
             {"speed 0 for 5 m", "would never end"},
             {"for 5 m, for 5 s", "'for' comes twice"},
             {"depth 1 m, for 5 m, depth 2 m", "'depth' comes twice"}}) {
        EXPECT_THAT([&] { parse_course(text); }, is_refused_with(fault));
    }
}

RC_GTEST_PROP(Course, GivesLegsThatEndOrAnErrorForAnyText, ()) {
    const auto word = rc::gen::oneOf(rc::gen::element<std::string>("for 2 s", "for", "depth", "speed", "m", "1", "-",
                                                                   "+", ".", ",", ";", "#", "inf", "1e9"),
                                     rc::gen::arbitrary<std::string>());
    std::string text;
    for (const std::string& each : *rc::gen::scale(0.1, rc::gen::container<std::vector<std::string>>(word)))
        text += each + ' ';
    Course course;
    try {
        course = parse_course(text);
    } catch (const std::runtime_error& error) {
        RC_ASSERT(std::string_view{error.what()}.find("leg") != std::string_view::npos);
    }
    for (const Leg& leg : course) RC_ASSERT(std::isfinite(leg.duration ? *leg.duration : leg.length.value()));
}

TEST(CourseFile, CarriesAVersionAndIsFaultedByLine) {
    const testing::TemporaryFolder folder;
    const auto read = [&](std::string_view text) {
        testing::write_file(folder / "dive.course", text);
        return read_course(folder / "dive.course");
    };
    EXPECT_EQ(read("\xEF\xBB\xBF# North reef\r\nversion 1\r\nfor 3 s\r\n"), Course{{.duration = 3}});
    EXPECT_THAT([&] { read("for 3 s"); }, is_refused_with("dive.course:1: a course file is UTF-8 text that begins"));
    EXPECT_THAT([&] { read("version 2\nfor 3 s"); }, is_refused_with("version 1, not '2'"));
    EXPECT_THAT([&] { read("version 1\n\nfor 3 s\nfor 3"); }, is_refused_with("dive.course:4: 'for 3' needs"));
    EXPECT_THAT([&] { read("version 1\n"); }, is_refused_with("dive.course has no legs"));
    EXPECT_THAT([&] { read(std::string(2 << 20, ' ')); }, is_refused_with("too large"));
    EXPECT_THAT([&] { read_course(folder / "absent"); }, is_refused_with("absent: No such file"));
}

/// The node, with sensors that read what the test sets.
struct Dive {
    Harness node{"mission.course"};
    double heading = 0;
    double depth = 4;
    std::optional<double> v;
    std::optional<float> altitude;
    Time now{};

    explicit Dive(const std::string& legs) { node.set("legs", legs); }

    Dive& wait(Time duration) {
        for (const Time end = now + duration; now < end; now += 40ms) {
            node.put("imu", Imu{.orientation = {0, 0, std::sin(heading / 2), std::cos(heading / 2)}}, now);
            node.put("depth", Depth{depth}, now);
            if (v) node.put("speed", Speed{*v}, now);
            if (altitude) node.put("altitude", Range{.range = *altitude}, now);
            node.advance(40ms);
        }
        return *this;
    }
    Target target() const { return node.last<Target>("target"); }
    double speed() const { return node.last<Speed>("speed").v; }
    Progress progress() const { return node.last<Progress>("progress"); }
};

TEST(Mission, TakesTimedLegsInTurnKeepingWhatALegLeavesOutAndThenStops) {
    Dive dive{"for 2 s; depth 6 m, speed 0.5, for 2 s; heading 90 deg, for 2 s"};
    dive.heading = 1;
    EXPECT_NEAR(dive.wait(1960ms).target().heading, 1, 1e-9);
    EXPECT_EQ(dive.target().depth, 4);
    EXPECT_EQ(dive.speed(), 1);
    EXPECT_EQ(dive.wait(40ms).target().depth, 6);
    EXPECT_EQ(dive.speed(), 0.5);
    EXPECT_EQ(dive.wait(2s).target().heading, pi / 2);
    EXPECT_FALSE(dive.progress().done);
    EXPECT_TRUE(dive.wait(2s).progress().done);
    EXPECT_EQ(dive.wait(2s).speed(), 0);
    EXPECT_EQ(dive.target().depth, 6);
    EXPECT_EQ(dive.node.stop().metrics().at("legs_done"), 3);
}

TEST(Mission, CountsOnlyLengthSwumAlongTheLeg) {
    Dive dive{"heading 90 deg, for 4.5 m"};
    dive.v = 0.5;
    EXPECT_FALSE(dive.wait(60s).progress().done);
    dive.heading = pi / 2;
    EXPECT_FALSE(dive.wait(19800ms).progress().done);
    EXPECT_TRUE(dive.wait(400ms).progress().done);
    const Point position = dive.node.last<PoseStamped>("pose").pose.position;
    EXPECT_NEAR(position.x, 13.3, 0.1);
    EXPECT_NEAR(position.y, 4.5, 0.1);
    EXPECT_EQ(position.z, -4);
}

TEST(Mission, PassesOnASpeedWithinTheLegsLimitAndStopsWithoutOne) {
    Dive dive{"speed 0.6, for 1 km"};
    for (const auto& [asked, given] : {std::pair{0.3, 0.3}, {0.9, 0.6}, {-1.0, 0.0}, {NAN, 0.0}, {0.2, 0.2}}) {
        dive.v = asked;
        EXPECT_EQ(dive.wait(40ms).speed(), given);
    }
    dive.v.reset();
    EXPECT_EQ(dive.wait(1040ms).speed(), 0);
}

TEST(Mission, StopsWithoutItsSensorsAndAtTheEnd) {
    Dive dive{"for 1 km"};
    dive.wait(1s).depth = NAN;
    EXPECT_EQ(dive.wait(40ms).speed(), 0);
    EXPECT_THAT(dive.node.warnings(), ElementsAre(HasSubstr("not finite")));
    dive.depth = 4;
    EXPECT_EQ(dive.wait(40ms).speed(), 1);
    EXPECT_EQ(dive.node.advance(240ms).last<Speed>("speed").v, 0);
    EXPECT_EQ(Dive{"for 1 km"}.wait(1s).node.stop().last<Speed>("speed").v, 0);
}

TEST(Mission, RisesAtOnceOverTheBottomSlowsNearItAndComesDownGently) {
    Dive dive{"depth 4 m, for 1 km"};
    dive.altitude = INFINITY;
    EXPECT_EQ(dive.wait(5s).target().depth, 4);
    dive.altitude = 0.7;
    EXPECT_NEAR(dive.wait(40ms).target().depth, 3.7, 1e-6);
    EXPECT_NEAR(dive.speed(), 0.57, 0.01);
    dive.altitude = -INFINITY;
    EXPECT_EQ(dive.wait(40ms).target().depth, 3);
    EXPECT_EQ(dive.speed(), 0);
    dive.altitude = 3;
    EXPECT_NEAR(dive.wait(2s).target().depth, 3.3, 0.05);
    EXPECT_EQ(dive.wait(10s).target().depth, 4);
}

TEST(Mission, NeitherSwimsNorDescendsWhileTheAltimeterIsSilent) {
    for (const std::optional<float> silence : {std::optional<float>{}, std::optional{NAN}}) {
        Dive dive{"depth 9 m, for 1 km"};
        dive.altitude = 5;
        EXPECT_EQ(dive.wait(1s).target().depth, 8);
        dive.altitude = silence;
        dive.wait(2s).depth = 3.9;
        EXPECT_EQ(dive.wait(1s).target().depth, 4);
        EXPECT_EQ(dive.speed(), 0);
    }
}

TEST(Mission, StaysUnderWaterAndSaysSoWhenItIsTooShallow) {
    Dive dive{"depth 2 m, for 1 km"};
    dive.depth = 0.3;
    dive.altitude = 0.4;
    EXPECT_EQ(dive.wait(1s).target().depth, 0.3);
    EXPECT_THAT(dive.node.warnings(), ElementsAre(HasSubstr("too shallow")));
}

TEST(Mission, HandsItsPlaceToASuccessor) {
    const std::string legs = "for 2 s; depth 6 m, for 2 s";
    Dive successor{legs};
    successor.node.restore(Dive{legs}.wait(3s).node.save());
    EXPECT_EQ(successor.wait(40ms).target().depth, 6);
    EXPECT_TRUE(successor.wait(1s).progress().done);
}

testing::Exit swim(const std::filesystem::path& out, std::vector<std::string> options) {
    options.insert(options.begin(), {"run", testing::source_folder() / "tests/scenario/swim.json", "--out", out});
    return testing::run_wrasse(options);
}

TEST(SwimGraph, EndsWithItsCourseAlikeOnAnyNumberOfThreads) {
    const testing::TemporaryFolder folder;
    for (const std::string threads : {"1", "2"}) {
        const testing::Exit exit = swim(folder / threads, {"--threads", threads, "--seed", "3"});
        ASSERT_EQ(exit.status, 0) << exit.err;
        EXPECT_THAT(exit.err, ::testing::Not(HasSubstr("arning")));
    }
    EXPECT_THAT(testing::read_file(folder / "1/metrics.json"), HasSubstr("\"mission.legs_done\": 3"));
    EXPECT_EQ(testing::read_file(folder / "1/metrics.json"), testing::read_file(folder / "2/metrics.json"));
}

TEST(SwimGraph, FollowsACourseFileInsteadOfItsLegs) {
    const testing::TemporaryFolder folder;
    const auto file = testing::source_folder() / "tests/scenario/square.course";
    ASSERT_EQ(swim(folder / "run", {"--set", "mission.file=" + file.string()}).status, 0);
    EXPECT_THAT(testing::read_file(folder / "run/metrics.json"), HasSubstr("\"mission.legs_done\": 6"));
}

TEST(SwimGraph, RefusesABadCourseBeforeAnythingMoves) {
    const testing::TemporaryFolder folder;
    const testing::Exit exit = swim(folder / "run", {"--set", "mission.legs=depth 4, for 3 s"});
    EXPECT_EQ(exit.status, 2);
    EXPECT_THAT(exit.err, HasSubstr("leg 1: 'depth 4' needs"));
}

}  // namespace
}  // namespace wrasse::mission
