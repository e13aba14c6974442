#include "trail.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>

#include <gmock/gmock.h>

#include <numbers>
#include <numeric>

namespace wrasse::smoothing {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

constexpr double half_turn = std::numbers::pi;
constexpr Probabilities undecided{0.1F, 0.1F, 0.2F, 0.2F, 0.2F, 0.1F, 0.1F};

/// Out along x for 20 m, 1.5 m to the left, and 5 m back: the way out is then on the left.
void double_back(Trail& trail) {
    trail.advance(0, 20);
    trail.advance(half_turn / 2, 1.5);
    trail.advance(half_turn, 5);
}

TEST(Trail, ChangesNothingOnNewGround) {
    Trail trail;
    trail.advance(1, 50);
    EXPECT_THAT(trail.divert(undecided, 1, 1), Pointwise(FloatNear(1e-3), undecided));
}

TEST(Trail, LeansAwayFromAnEarlierPass) {
    Trail trail;
    double_back(trail);
    const Probabilities yaw = trail.divert(undecided, half_turn, 1);
    EXPECT_NEAR(yaw[1] / yaw[5], std::numbers::e, 0.05);
    EXPECT_NEAR(std::reduce(yaw.begin(), yaw.end()), 1, 1e-5);
    EXPECT_THAT(trail.divert(undecided, half_turn, 0), Pointwise(FloatNear(1e-6), undecided));
}

TEST(Trail, NeverOverrulesAFirmChoice) {
    Trail trail;
    double_back(trail);
    const Probabilities yaw = trail.divert({0.03F, 0.03F, 0.03F, 0.03F, 0.03F, 0.82F, 0.03F}, half_turn, 5);
    EXPECT_NEAR(yaw[5] / yaw[0], 0.82 / 0.03 / Trail::most_discount, 1e-3);
    EXPECT_EQ(std::ranges::max(yaw), yaw[5]);
}

TEST(Trail, ForgetsAfterHalfAKilometre) {
    Trail trail;
    trail.advance(0, 300);
    trail.advance(half_turn / 2, 1.5);
    trail.advance(half_turn, 290);
    EXPECT_THAT(trail.divert(undecided, half_turn, 1), Pointwise(FloatNear(1e-3), undecided));
}

/// Of the last of 100 frames at 5 Hz, with an about-turn after the seventieth.
Steering after_an_about_turn(double v, const Steering& last = {undecided, undecided}) {
    Harness node{"smoothing.trail"};
    for (int frame = 0; frame < 100; ++frame) {
        const Time time = frame * 200ms;
        node.put("imu", Imu{.orientation = {0, 0, frame < 70 ? 0.0 : 1.0, frame < 70 ? 1.0 : 0.0}}, time);
        node.put("speed", Speed{v}, time).feed("steering", frame < 99 ? Steering{undecided, undecided} : last, time);
    }
    return node.last<Steering>("diverted");
}

TEST(Trail, TheNodeReckonsByHeadingAndSpeedAndLeavesThePitchAlone) {
    const Steering back = after_an_about_turn(1);
    EXPECT_LT(back.yaw[3], 0.8 * undecided[3]);
    EXPECT_EQ(back.pitch, undecided);
    for (const double v : {0.0, double{NAN}}) {
        EXPECT_THAT(after_an_about_turn(v).yaw, Pointwise(FloatNear(1e-6), undecided));
    }
}

TEST(Trail, APredictionThatIsNotSoundStaysSo) {
    EXPECT_FALSE(is_sound(after_an_about_turn(1, {{1, 1, 1, 1, 1, 1, 1}, undecided})));
}

}  // namespace
}  // namespace wrasse::smoothing
