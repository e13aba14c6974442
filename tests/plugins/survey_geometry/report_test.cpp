#include "support/files.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/cover.hpp>
#include <wrasse/messages/steering.hpp>
#include <wrasse/messages/survey.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace wrasse::report {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string page_of(Harness& node) { return testing::read_file(node.stop().folder() / "report.html"); }

TEST(SurveyReport, LeavesPairsThatSawNothingOutOfTheMeanAndBlankInTheTable) {
    Harness node{"report.survey"};
    node.connect("manoeuvre").connect("cover").connect("obstacles");
    for (int i = 0; i < 100; ++i) {
        const Time time = i * 100ms;
        const std::int8_t yaw = i % 2 == 0 ? 2 : -2;
        node.put("manoeuvre", Manoeuvre{yaw}, time).feed("image", Image{}, time);
        node.feed("cover", Cover{i < 50 ? 0.3 : i < 80 ? 0.2 : 0.05}, time);
        node.feed("obstacles", i < 90 ? Obstacles{0.5, 0, -0.1 * yaw, {Point{}}} : Obstacles{}, time);
    }
    EXPECT_THAT(page_of(node), AllOf(HasSubstr("90 of 100 pairs showed one"), HasSubstr("correlation is 1.00"),
                                     HasSubstr("no downward camera")));
    EXPECT_DOUBLE_EQ(node.metrics().at("nearest_obstacle_mean_m"), 0.5);
    EXPECT_DOUBLE_EQ(node.metrics().at("coral_over_10pct"), 0.8);
    EXPECT_DOUBLE_EQ(node.metrics().at("coral_over_25pct"), 0.5);
    EXPECT_FALSE(node.metrics().contains("distance_m"));
    EXPECT_THAT(
        testing::read_file(node.folder() / "survey.csv"),
        AllOf(HasSubstr("\n0,0.000000,0.3,,1,0.5,0,-11.459,2,\n"), HasSubstr("\n99,9.900000,0.05,,0,,,,-2,\n")));
}

TEST(SurveyReport, SaysWhyEachFigureIsMissing) {
    Harness node{"report.survey"};
    node.connect("image").connect("trajectory").feed("contents", Contents{"<i>", false, {DiveStream{"left", "/<b>"}}});
    node.feed("image", Image{}).feed("trajectory", Trajectory{{Fix{.tracked = true}}, false, "There is no scale."});
    EXPECT_THAT(page_of(node),
                AllOf(HasSubstr("one forward camera"), HasSubstr("no coral classifier"),
                      HasSubstr("There is no scale."), HasSubstr("left is /&#60;b"), Not(HasSubstr("<i>"))));
    EXPECT_THAT(node.metrics(), ::testing::ElementsAre(::testing::Key("duration_s")));
}

TEST(SurveyReport, StaysSmallAtTenTimesAUsualDive) {
    constexpr int frames = 48'000;
    Harness node{"report.survey"};
    node.connect("obstacles").connect("trajectory");
    std::vector<Fix> fixes;
    for (int i = 0; i < frames; ++i) {
        const Time time = i * 100ms;
        node.feed("cover", Cover{0.3 + 0.2 * std::sin(i)}, time)
            .feed("obstacles", Obstacles{1 + std::sin(i) / 2}, time);
        fixes.push_back({to_seconds(time), {{i / 100.0, 20 * std::sin(i / 300.0), 0}}, 1, i % 7 != 0});
    }
    node.feed("trajectory", Trajectory{fixes, true}, frames * 100ms);
    EXPECT_THAT(page_of(node), AllOf(HasSubstr("lost 6,858 times"), ::testing::SizeIs(::testing::Lt(300'000))));
}

}  // namespace
}  // namespace wrasse::report
