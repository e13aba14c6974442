// The shipped graph explore-sim, run as a user runs it. WRASSE_SIM_SEEDS=10 gives the figures in docs/simulator.md.
#include "dive.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace wrasse::testing {
namespace {

/// No default was chosen with this seed, or the nine after it, in view.
constexpr int first_seed = 2001;

/// The score has its own eyes, so the camera can all but rest.
Dive at_steady_speed(int seed, double v) {
    return {
        "explore-sim",
        seed,
        {"--swap", "speed=basics.steady_speed", "--set", fmt::format("speed.v={}", v), "--set", "camera.rate_hz=0.01"}};
}

TEST(ExploreSim, HoversOverRareObjectsAndHurriesOverTheRest) {
    const char* asked = std::getenv("WRASSE_SIM_SEEDS");
    const int seeds = asked != nullptr ? std::stoi(asked) : 1;
    double passed = 0;
    double hovered = 0;
    double frames = 0;
    double steady_frames = 0;
    for (int seed = first_seed; seed < first_seed + seeds; ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        const Dive dive{"explore-sim", seed};
        const Dive crawl = at_steady_speed(seed, 0.2);
        const double share_of_crawl = dive["score.duration_s"] / crawl["score.duration_s"];
        const Dive steady = at_steady_speed(seed, 0.2 / share_of_crawl);
        fmt::print(
            "seed {}: hovered {} of {}; {:.0f} s, {:.3f} of the crawl; {} frames, against {} in {:.0f} s; "
            "longest halt {:.1f} s; depth {:.3f} m RMS; roll {:.1f} deg\n",
            seed, dive["score.rare_objects_hovered"], dive["score.rare_objects_passed"], dive["score.duration_s"],
            share_of_crawl, dive["score.rare_object_frames"], steady["score.rare_object_frames"],
            steady["score.duration_s"], dive["score.longest_halt_s"], dive["score.depth_rms_m"],
            dive["score.roll_max_deg"]);

        EXPECT_EQ(dive["mission.legs_done"], 4);
        EXPECT_EQ(dive["score.contacts"], 0);
        EXPECT_LT(dive["score.longest_halt_s"], 60);
        EXPECT_LT(dive["score.depth_rms_m"], 0.05);
        EXPECT_LT(dive["score.roll_max_deg"], 3);
        EXPECT_GE(dive["score.rare_objects_passed"], 3);
        EXPECT_LT(share_of_crawl, 1.0 / 3);
        EXPECT_NEAR(steady["score.duration_s"] / dive["score.duration_s"], 1, 0.05);
        passed += dive["score.rare_objects_passed"];
        hovered += dive["score.rare_objects_hovered"];
        frames += dive["score.rare_object_frames"];
        steady_frames += steady["score.rare_object_frames"];
    }
    // The targets are for ten reefs together. One reef has only four objects, so its figures scatter about them.
    EXPECT_GE(hovered / passed, seeds >= 10 ? 0.9 : 0.75);
    EXPECT_GE(frames / steady_frames, seeds >= 10 ? 2 : 1.5);
}

TEST(ExploreSim, IsTheSameDiveOnAnyNumberOfThreads) {
    const Dive one{"explore-sim", 1, {"--for", "12s", "--threads", "1"}};
    const Dive many{"explore-sim", 1, {"--for", "12s", "--threads", "8"}};
    EXPECT_GT(one["score.distance_m"], 1);
    EXPECT_EQ(one.file("explore.csv"), many.file("explore.csv"));
    EXPECT_EQ(one.file("metrics.json"), many.file("metrics.json"));
}

TEST(ExploreSim, SwimsOnTheLiveClock) {
    const Dive dive{"explore-sim", 1, {"--for", "6s", "--clock", "live"}};
    EXPECT_GT(dive["mission.reckoned_m"], 0);
    EXPECT_EQ(dive["score.contacts"], 0);
}

}  // namespace
}  // namespace wrasse::testing
