// The shipped model in closed loop: a short version of the trials in docs/steering-in-simulation.md.
#include "dive.hpp"

#include <gmock/gmock.h>

namespace wrasse::testing {
namespace {

using ::testing::HasSubstr;

/// No model was trained on this reef or the next.
constexpr int unseen_reef = 500;

TEST(SteerSim, TheNetworkSwimsCloseOverCoral) {
    const Dive clear{"steer-sim", unseen_reef, {"--for", "200s"}};
    const Dive murky{"steer-sim",
                     unseen_reef + 1,
                     {"--for", "200s", "--set", "camera.turbidity=2.5", "--set", "camera.particles=25"}};
    const auto mean = [&](const char* metric) { return (clear[metric] + murky[metric]) / 2; };
    EXPECT_EQ(mean("score.contacts"), 0);
    EXPECT_NEAR(mean("score.distance_m") / 200, 0.45, 0.03);
    EXPECT_GE(mean("score.coral_over_10pct"), 0.97);
    EXPECT_GE(mean("score.coral_over_25pct"), 0.85);
    EXPECT_LE(mean("score.nearest_obstacle_mean_m"), 0.6);
    EXPECT_GE(std::min(clear["score.new_ground_share"], murky["score.new_ground_share"]), 0.6);
}

TEST(SteerSim, TheExpertMeetsEveryGoal) {
    const Dive dive{"expert-sim", unseen_reef, {"--for", "200s"}};
    EXPECT_EQ(dive["score.contacts"], 0);
    EXPECT_NEAR(dive["score.distance_m"] / 200, 0.45, 0.03);
    EXPECT_GE(dive["score.coral_over_10pct"], 0.97);
    EXPECT_GE(dive["score.coral_over_25pct"], 0.85);
    EXPECT_LE(dive["score.nearest_obstacle_mean_m"], 0.6);
    EXPECT_GE(dive["score.new_ground_share"], 0.6);
}

TEST(SteerSim, AStraightLineCollidesAndLeavesTheCoral) {
    const Dive line{"straight-sim", unseen_reef, {"--for", "500s"}};
    EXPECT_GT(line["score.contacts"], 0);
    EXPECT_LT(line["score.coral_over_10pct"], 0.8);
}

TEST(SteerSim, TheVehicleStopsWhenFramesAreTooFew) {
    const Dive swim{"steer-sim", unseen_reef, {"--for", "30s", "--set", "camera.rate_hz=0.01"}};
    EXPECT_EQ(swim["heading.stops"], 1);
    EXPECT_GT(swim["score.longest_halt_s"], 25);
    EXPECT_EQ(swim["score.contacts"], 0);
}

TEST(SteerSim, IsTheSameOnAnyNumberOfThreads) {
    const Dive one{"steer-sim", unseen_reef, {"--for", "15s", "--threads", "1"}};
    const Dive three{"steer-sim", unseen_reef, {"--for", "15s", "--threads", "3"}};
    EXPECT_EQ(one["score.distance_m"], three["score.distance_m"]);
    EXPECT_EQ(one["score.nearest_obstacle_mean_m"], three["score.nearest_obstacle_mean_m"]);
}

TEST(SurveySim, SurpriseSlowsTheVehicleWhileTheNetworkSteers) {
    const Dive survey{"survey-sim", unseen_reef, {"--for", "100s"}};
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
