// The shipped model in closed loop: a short version of the trials in docs/steering-in-simulation.md.
#include "support/program.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace wrasse::testing {
namespace {

using ::testing::HasSubstr;

/// The first of the reefs that were used in neither training nor tuning.
constexpr int unseen_reef = 500;

class Swim {
public:
    Swim(const std::string& graph, int reef, int seconds, const std::vector<std::string>& settings = {},
         int threads = 1) {
        std::vector<std::string> words{"run",       graph,
                                       "--seed",    std::to_string(reef),
                                       "--for",     fmt::format("{}s", seconds),
                                       "--threads", std::to_string(threads),
                                       "--out",     "dive"};
        for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
        const Exit exit = run_wrasse(words, folder_.path());
        if (exit.status != 0) throw std::runtime_error{exit.err};
        metrics_ = nlohmann::json::parse(file("metrics.json"));
    }

    std::string file(const std::string& name) const { return read_file(folder_ / "dive" / name); }
    double operator[](const std::string& metric) const { return metrics_.at(metric); }

private:
    TemporaryFolder folder_;
    nlohmann::json metrics_;
};

void expect_a_close_survey(const Swim& swim) {
    EXPECT_EQ(swim["score.contacts"], 0);
    EXPECT_NEAR(swim["score.distance_m"] / swim["score.duration_s"], 0.45, 0.03);
    EXPECT_GE(swim["score.coral_over_10pct"], 0.97);
    EXPECT_GE(swim["score.coral_over_25pct"], 0.85);
    EXPECT_LE(swim["score.nearest_obstacle_mean_m"], 0.6);
    EXPECT_GE(swim["score.new_ground_share"], 0.6);
}

TEST(SteerSim, TheNetworkSwimsCloseOverCoralWithoutTouchingIt) {
    expect_a_close_survey({"steer-sim", unseen_reef, 200});
    expect_a_close_survey({"steer-sim", unseen_reef + 1, 200, {"camera.turbidity=2.5", "camera.particles=25"}});
}

TEST(SteerSim, SoDoesTheExpert) { expect_a_close_survey({"expert-sim", unseen_reef, 200}); }

TEST(SteerSim, AStraightLineCollidesAndLeavesTheCoral) {
    const Swim line{"straight-sim", unseen_reef, 500};
    EXPECT_GT(line["score.contacts"], 0);
    EXPECT_LT(line["score.coral_over_10pct"], 0.8);
}

TEST(SteerSim, TheVehicleStopsWhenFramesAreTooFew) {
    const Swim swim{"steer-sim", unseen_reef, 30, {"camera.rate_hz=0.01"}};
    EXPECT_EQ(swim["heading.stops"], 1);
    EXPECT_GT(swim["score.longest_halt_s"], 25);
    EXPECT_EQ(swim["score.contacts"], 0);
}

TEST(SteerSim, IsTheSameOnAnyNumberOfThreads) {
    const Swim one{"steer-sim", unseen_reef, 15, {}, 1};
    const Swim three{"steer-sim", unseen_reef, 15, {}, 3};
    EXPECT_EQ(one["score.distance_m"], three["score.distance_m"]);
    EXPECT_EQ(one["score.nearest_obstacle_mean_m"], three["score.nearest_obstacle_mean_m"]);
}

TEST(SurveySim, SurpriseSlowsTheVehicleWhileTheNetworkSteers) {
    const Swim survey{"survey-sim", unseen_reef, 100};
    EXPECT_EQ(survey["score.contacts"], 0);
    EXPECT_GE(survey["score.coral_over_10pct"], 0.97);
    EXPECT_GT(survey["score.longest_halt_s"], 1);
    EXPECT_GT(survey["score.distance_m"], 20);
}

TEST(Dagger, TrainsAModelThatTrialsCanJudgeAndKeepsFinishedWork) {
    const TemporaryFolder folder;
    const std::vector<std::string> command{"dagger",    "--out", "school",  "--rounds", "2",       "--dives", "1",
                                           "--seconds", "30",    "--steps", "2",        "--width", "4"};
    const Exit taught = run_wrasse(command, folder.path());
    ASSERT_EQ(taught.status, 0) << taught.err;
    const std::string model = "school/round-2/training/model.safetensors";
    EXPECT_THAT(taught.out, HasSubstr(model));
    EXPECT_THAT(read_file(folder / "school/round-2/reef-1010000/run.json"),
                HasSubstr("round-1/training/model.safetensors"));

    const auto written = last_write_time(folder / model);
    EXPECT_EQ(run_wrasse(command, folder.path()).status, 0);
    EXPECT_EQ(last_write_time(folder / model), written);

    const auto judge = [&](const std::string& out, const std::string& file) {
        return run_wrasse(
            {"trials", "--out", out, "--pilots", "cnn", "--reefs", "1", "--seconds", "5", "--set", "cnn.model=" + file},
            folder.path());
    };
    EXPECT_THAT(judge("trials", model).out, HasSubstr("| cnn "));
    EXPECT_EQ(judge("trials", model).status, 2);
    const Exit failed = judge("others", "absent.safetensors");
    EXPECT_EQ(failed.status, 1);
    EXPECT_THAT(failed.err, HasSubstr("absent.safetensors"));
}

}  // namespace
}  // namespace wrasse::testing
