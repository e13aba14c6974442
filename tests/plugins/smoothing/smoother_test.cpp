#include "smoother.hpp"

#include <wrasse/harness.hpp>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <numeric>

namespace wrasse::smoothing {
namespace {

constexpr Probabilities ahead{0, 0, 0, 1, 0, 0, 0};
constexpr Probabilities lowest{1, 0, 0, 0, 0, 0, 0};
constexpr Probabilities highest{0, 0, 0, 0, 0, 0, 1};

Manoeuvre choose(Harness& smoother, const Steering& steering, Time time = {}) {
    return smoother.feed("steering", steering, time).last<Manoeuvre>("manoeuvre");
}

/// A hard turn one way or the other, with `left` of the probability on the left.
Steering torn(float left) { return {.yaw = {1 - left, 0, 0, 0, 0, 0, left}, .pitch = ahead}; }

TEST(Smoother, ActsOnItsFirstPredictionAtOnceAndKeepsItsTime) {
    Harness smoother{"smoothing.smoother"};
    const Manoeuvre chosen = choose(smoother, {.yaw = highest, .pitch = lowest}, 7s);
    EXPECT_EQ(chosen.yaw, 3);
    EXPECT_EQ(chosen.pitch, -3);
    EXPECT_EQ(chosen.pace, 1);
    EXPECT_THAT(smoother.times("manoeuvre"), ::testing::ElementsAre(7s));
}

TEST(Smoother, HasTheSameTimeConstantAtAnyFrameRate) {
    for (const int rate : {2, 10, 60}) {
        Smoother smoother;
        for (int frame = 0; frame <= rate; ++frame) {
            smoother.update(torn(frame == 0 ? 0 : 1), 1.0 * frame / rate, {.time_constant = 1});
        }
        EXPECT_NEAR(smoother.state.yaw.back(), 1 - std::exp(-1), 1e-5) << rate << " Hz";
    }
}

TEST(Smoother, CommitmentResistsReversingAHardTurnButNotEndingIt) {
    const auto after_hard_left = [](const Steering& next) {
        Smoother smoother;
        const Smoother::Settings settings{.time_constant = 0, .yaw_bias = 0.15, .commitment = 0.35};
        smoother.update(torn(1), 0, settings);
        return smoother.update(next, 0.2, settings).yaw;
    };
    EXPECT_EQ(after_hard_left(torn(0.26F)), 3);
    EXPECT_EQ(after_hard_left(torn(0.24F)), -3);
    EXPECT_EQ(after_hard_left({.yaw = {0, 0, 0, 0.6F, 0, 0, 0.4F}, .pitch = ahead}), 0);
}

TEST(Smoother, ChangesItsMindOnlyForMoreThanTheBias) {
    Harness smoother{"smoothing.smoother"};
    smoother.set("time_constant_s", 0.0).set("yaw_bias", 0.2);
    EXPECT_EQ(choose(smoother, torn(0.51F)).yaw, 3);
    EXPECT_EQ(choose(smoother, torn(0.41F)).yaw, 3);
    EXPECT_EQ(choose(smoother, torn(0.39F)).yaw, -3);
    EXPECT_EQ(choose(smoother, torn(0.59F)).yaw, -3);
    EXPECT_EQ(smoother.stop().metrics().at("reversals"), 1);
}

TEST(Smoother, BreaksTiesTowardsStraightAhead) {
    Harness smoother{"smoothing.smoother"};
    smoother.set("pitch_rule", "likeliest");
    const Manoeuvre chosen = choose(smoother, {.yaw = {0.5, 0, 0, 0.5, 0, 0, 0}, .pitch = {0, 0, 0.5, 0, 0, 0, 0.5}});
    EXPECT_EQ(chosen.yaw, 0);
    EXPECT_EQ(chosen.pitch, -1);
}

TEST(Smoother, PitchesByTheMeanClassAndHigherWhenUnsure) {
    Harness smoother{"smoothing.smoother"};
    smoother.set("pitch_margin", 0.25);
    EXPECT_FLOAT_EQ(choose(smoother, {.yaw = ahead, .pitch = {0, 0.5, 0, 0.5, 0, 0, 0}}).pitch, -0.75);
}

TEST(Smoother, BrakesForTheSteepestClimb) {
    Harness smoother{"smoothing.smoother"};
    EXPECT_DOUBLE_EQ(choose(smoother.set("braking", 0.6), {.yaw = ahead, .pitch = highest}).pace, 0.4);
}

TEST(Smoother, WithCautionUncertaintySlowsItAndFirmsItsChoice) {
    for (const double caution : {0.0, 0.5}) {
        Harness smoother{"smoothing.smoother"};
        smoother.set("time_constant_s", 0.0).set("yaw_bias", 0.2).set("caution", caution);
        EXPECT_EQ(choose(smoother, torn(1)).pace, 1);
        Steering lost = torn(0.38F);
        lost.yaw_uncertainty = lost.pitch_uncertainty = 1;
        const Manoeuvre chosen = choose(smoother, lost);
        EXPECT_DOUBLE_EQ(chosen.pace, 1 - caution);
        EXPECT_EQ(chosen.yaw, caution > 0 ? 3 : -3);
    }
}

TEST(Smoother, StopsForAnUnsoundPredictionAndRecovers) {
    for (const Steering& unsound : {torn(NAN), torn(INFINITY), torn(1.5), Steering{}, Steering{.yaw = ahead},
                                    Steering{.yaw = ahead, .pitch = ahead, .pitch_uncertainty = NAN}}) {
        Harness smoother{"smoothing.smoother"};
        choose(smoother, torn(1));
        EXPECT_EQ(choose(smoother, unsound, 10ms).pace, 0);
        EXPECT_EQ(smoother.warnings().size(), 1);
        const Manoeuvre after = choose(smoother, torn(0), 20ms);
        EXPECT_EQ(after.yaw, -3);
        EXPECT_EQ(after.pace, 1);
    }
}

TEST(Smoother, ASuccessorKeepsTheChoice) {
    Harness first{"smoothing.smoother"};
    choose(first, torn(1));
    Harness second{"smoothing.smoother"};
    EXPECT_EQ(choose(second.restore(first.save()), torn(0.48F), 200ms).yaw, 3);
}

RC_GTEST_PROP(Smoother, MirroredPredictionsGiveMirroredTurns, (const std::vector<std::array<std::uint8_t, 7>>& run)) {
    Smoother plain;
    Smoother mirrored;
    for (double time = 0; const auto& weights : run) {
        Steering steering{.pitch = ahead};
        // The roots keep any two classes from tying.
        for (int i = 0; i < steering_classes; ++i) steering.yaw[i] = weights[i] + std::sqrt(i + 2.0F);
        const float sum = std::reduce(steering.yaw.begin(), steering.yaw.end());
        for (float& probability : steering.yaw) probability /= sum;
        time += 0.1;
        const Manoeuvre chosen = plain.update(steering, time, {});
        std::ranges::reverse(steering.yaw);
        RC_ASSERT(chosen.pace == 1);
        RC_ASSERT(mirrored.update(steering, time, {}).yaw == -chosen.yaw);
    }
}

}  // namespace
}  // namespace wrasse::smoothing
