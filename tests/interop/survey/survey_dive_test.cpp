#include "support/program.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/survey.hpp>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace wrasse::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SurveyOfADive : public ::testing::Test {
protected:
    std::string succeed(std::vector<std::string> words) const {
        const Exit exit = Program{std::move(words), folder.path()}.wait();
        if (exit.status != 0) throw std::runtime_error{exit.err};
        return exit.out;
    }

    nlohmann::json run(const std::string& out, std::vector<std::string> words) const {
        words.insert(words.begin(), {"run", "--out", out});
        succeed(wrasse_command(words));
        return nlohmann::json::parse(read_file(folder / out / "metrics.json"));
    }

    TemporaryFolder folder;
};

TEST_F(SurveyOfADive, AgreesWithTheSimulatorsTruthAndWithEvo) {
    const auto truth = run("dive", {"record-sim", "--seed", "301", "--for", "30s"});
    const auto found = run("survey", {"survey-dive-sim", "--set", "dive.uri=dive"});
    EXPECT_NEAR(
        found["report.nearest_obstacle_mean_m"].get<double>() / truth["score.nearest_obstacle_mean_m"].get<double>(), 1,
        0.05);
    const double distance = truth["score.distance_m"];
    EXPECT_NEAR(found["report.distance_m"].get<double>() / distance, 1, 0.05);
    EXPECT_NEAR(found["report.coral_over_10pct"], truth["score.coral_over_10pct"], 0.1);

    // evo keeps its settings in the home folder. It fits neither the scale nor the shape here.
    const std::string said = succeed({"env", "HOME=" + folder.path().string(), build_folder() / "venv/bin/evo_ape",
                                      "tum", "survey/truth.tum", "survey/survey-trajectory.tum", "--align_origin"});
    const double drift = std::stod(said.substr(said.find("max\t") + 4)) / distance;
    EXPECT_LT(drift, 0.02);
    EXPECT_NEAR(drift, found["drift.drift"], 0.005);
    EXPECT_THAT(read_file(folder / "survey/report.html"),
                AllOf(HasSubstr("This dive was simulated"), HasSubstr("from the altimeter"),
                      HasSubstr("Obstacles and turns"), HasSubstr("What counted as coral")));

    const auto bare = run("bare", {"survey-dive", "--set", "dive.uri=dive", "--for", "2s"});
    for (const char* name : {"report.distance_m", "report.nearest_obstacle_mean_m", "report.coral_mean"})
        EXPECT_FALSE(bare.contains(name)) << name;
    EXPECT_THAT(read_file(folder / "bare/report.html"),
                AllOf(HasSubstr("needs range.calibration"), HasSubstr("There is no scale")));
}

TEST_F(SurveyOfADive, KeepsTheTopicsOfRosBagsInStep) {
    succeed({build_folder() / "venv/bin/python", source_folder() / "tests/interop/survey/dive_bags.py"});
    for (const char* name : {"dive.bag", "dive"}) {
        SCOPED_TRACE(name);
        Harness unsure{"video.dive"};
        unsure.set("uri", (folder / name).string());
        EXPECT_THAT([&] { unsure.start(); },
                    ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("/down/image_raw, /down/image_rect, none")));

        Harness dive{"video.dive"};
        dive.set("uri", (folder / name).string()).set("down", std::string{"down/image_raw"}).produce().stop();
        EXPECT_EQ(dive.last<Contents>("contents").streams.size(), 6);
        EXPECT_THAT(dive.times("left"), ElementsAre(200ms, 300ms, 400ms, 600ms, 700ms, 800ms, 900ms));
        EXPECT_THAT(dive.times("right"), ElementsAre(0ms, 100ms, 200ms, 300ms, 500ms, 600ms, 700ms, 800ms, 900ms));
        EXPECT_EQ(dive.last<Image>("left").data[0], 9);
        EXPECT_EQ(dive.times("imu"), dive.times("down"));
        EXPECT_EQ(dive.last<Imu>("imu").orientation.z, 0.6);
        EXPECT_EQ(dive.last<Imu>("imu").linear_acceleration.z, 9);
        EXPECT_NEAR(dive.last<Depth>("depth").depth, 9, 0.001);
        EXPECT_EQ(dive.last<Range>("altitude").range, 11);
        EXPECT_THAT(dive.warnings(), Contains(HasSubstr("/imu/data is on another clock")));
    }
}

}  // namespace
}  // namespace wrasse::testing
