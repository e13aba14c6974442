#include "expert/expert.hpp"

#include "../sim_reef/poses.hpp"
#include "expert/scatter.hpp"
#include "expert/teacher.hpp"
#include "score/contact.hpp"
#include "smoother.hpp"
#include "support/files.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/image.hpp>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

namespace wrasse::sim {
namespace {

/// Level, at `height` over even coral.
Prospect over_coral(float height = 0.2F) {
    Prospect prospect{.solids = {}, .coral = {1, 1, 1, 1, 1, 1, 1}, .depth = 4};
    for (int x = 3; x < 30; ++x) {
        for (int y = -x; y <= x; ++y) prospect.solids.emplace_back(0.1F * x, 0.1F * y, -height);
    }
    return prospect;
}

Prospect with_pillar(vec2 place) {
    Prospect prospect = over_coral();
    for (int z = -2; z < 8; ++z) prospect.solids.emplace_back(place, 0.1F * z);
    return prospect;
}

int yaw_for(const Prospect& prospect) { return likeliest(expert_steering(prospect).yaw); }
int pitch_for(const Prospect& prospect) { return likeliest(expert_steering(prospect).pitch); }

TEST(Expert, KeepsItsHeightOverEvenCoral) {
    EXPECT_EQ(yaw_for(over_coral()), 0);
    EXPECT_EQ(pitch_for(over_coral()), 0);
    EXPECT_GT(pitch_for(over_coral(0.1F)), 0);
    EXPECT_LT(pitch_for(over_coral(0.5F)), 0);
}

TEST(Expert, TurnsFromAnObstacleAndHardestWhenItIsClose) {
    EXPECT_LT(yaw_for(with_pillar({2, 0.4F})), 0);
    EXPECT_EQ(yaw_for(with_pillar({0.8F, -0.1F})), 3);
    EXPECT_EQ(pitch_for(with_pillar({0.8F, -0.1F})), 3);
    EXPECT_EQ(yaw_for(with_pillar({2, 1.5F})), 0);
}

TEST(Expert, IsTornByAnObstacleDeadAhead) {
    const Steering steering = expert_steering(with_pillar({1.5F, 0}));
    EXPECT_GT(steering.yaw.front(), 0.45);
    EXPECT_GT(steering.yaw.back(), 0.45);
    EXPECT_NEAR(steering.yaw_uncertainty, std::log(2) / std::log(7), 0.05);
}

TEST(Expert, MakesForCoralAndTurnsBackFromSand) {
    Prospect prospect = over_coral();
    prospect.coral = {0, 0, 0.1F, 0.3F, 0.7F, 1, 1};
    EXPECT_EQ(yaw_for(prospect), 2);
    prospect.coral = {};
    EXPECT_EQ(std::abs(yaw_for(prospect)), 3);
}

TEST(Expert, DivesFromTheSurface) {
    Prospect prospect = over_coral();
    prospect.depth = 0.5;
    EXPECT_EQ(pitch_for(prospect), -3);
}

TEST(Expert, KeepsFurtherFromSandThanFromCoral) {
    Reef reef{1};
    const dvec2 place = bare_sand(reef);
    const auto at_height = [&](double height) {
        return prospect_from(reef, level({place, top_at(reef, place) + height}));
    };
    EXPECT_GE(pitch_for(at_height(0.35)), 2);
    EXPECT_LE(pitch_for(at_height(1.2)), -2);
    EXPECT_LT(std::ranges::min(at_height(1).coral), 0.3);
}

TEST(Expert, SeesNothingBelowTheCanopyAndGivesAMarginToWhatIsAbove) {
    Reef reef{1};
    const SeaFloor& floor = reef.layout().floor();
    const vec3 eye = camera_on(level({0, 0, 0}), Mount::left).position;
    int outcrops = 0;
    for (int x = 0; x < 60; x += 3) {
        const dvec3 place{x, 0, floor.at({x, 0}).canopy + 0.2};
        for (const vec3 solid : prospect_from(reef, level(place)).solids) {
            const dvec3 point = place + dvec3{eye + solid};
            ASSERT_GE(point.z - floor.at(point).canopy, -1e-3);
            outcrops += point.z > crest + 0.1 ? 1 : 0;  // Nothing truly stands so high.
        }
    }
    EXPECT_GT(outcrops, 0);
}

RC_GTEST_PROP(Expert, FavoursNeitherSide, (const std::vector<std::array<std::int8_t, 3>>& points, std::uint64_t seed)) {
    Prospect prospect = over_coral();
    for (const auto& [x, y, z] : points) prospect.solids.emplace_back(2 + x / 80.0F, y / 64.0F, z / 256.0F);
    for (Dice dice{seed}; float& coral : prospect.coral) coral = dice.between(0, 1);
    const Steering plain = expert_steering(prospect);

    for (vec3& point : prospect.solids) point.y = -point.y;
    std::ranges::reverse(prospect.coral);
    const Steering mirrored = expert_steering(prospect);
    RC_ASSERT(mirrored.pitch == plain.pitch);
    for (int i = 0; i < steering_classes; ++i) RC_ASSERT(std::abs(mirrored.yaw[i] - plain.yaw[6 - i]) < 1e-4);
}

/// Swims at 0.45 m/s for three seconds, from 2 m before a pillar, by the expert's yaw blurred and shaken as a network's
/// is. Returns how often the turn changed sides.
int reversals_before_a_pillar(std::uint64_t seed, double bias) {
    constexpr float dt = 0.1F;
    Dice dice{seed};
    smoothing::Smoother smoother;
    vec2 pillar{2, 0};
    float turn_rate = 0;
    int side = 0;
    int reversals = 0;
    for (int frame = 0; frame < 30; ++frame) {
        Steering steering = expert_steering(with_pillar(pillar));
        for (float& p : steering.yaw) p = std::pow(p, 0.25F) * std::exp(dice.between(-0.5F, 0.5F));
        const float sum = std::reduce(steering.yaw.begin(), steering.yaw.end());
        for (float& p : steering.yaw) p /= sum;
        const Manoeuvre chosen = smoother.update(steering, frame * dt, {.time_constant = 0, .yaw_bias = bias});
        reversals += chosen.yaw * side < 0 ? 1 : 0;
        if (chosen.yaw != 0) side = chosen.yaw > 0 ? 1 : -1;

        turn_rate += (std::clamp(0.23F * chosen.yaw, -0.5F, 0.5F) - turn_rate) * dt / 0.5F;
        const vec2 ahead = bearing(turn_rate * dt);
        pillar = {glm::dot(pillar, ahead) - 0.45F * dt, ahead.x * pillar.y - ahead.y * pillar.x};
    }
    return reversals;
}

TEST(Hysteresis, FacingAnObstacleDeadAheadTheVehicleDithersWithoutItAndCommitsWithIt) {
    int without = 0;
    int with = 0;
    for (int seed = 0; seed < 50; ++seed) {
        without += reversals_before_a_pillar(seed, 0);
        with += reversals_before_a_pillar(seed, smoothing::Smoother::Settings{}.yaw_bias);
    }
    std::printf("Reversals in 50 approaches: %d without w_b, and %d with it\n", without, with);
    EXPECT_GT(without, 25);
    EXPECT_LT(with, without / 2);
}

TEST(Teacher, SharesTheSteeringAndTakesOverInDanger) {
    const Steering expert{.yaw = {0, 0, 0, 0, 1, 0, 0}, .pitch = {0, 0, 0, 1, 0, 0, 0}};
    const Steering learner{.yaw = {1, 0, 0, 0, 0, 0, 0}, .pitch = expert.pitch};
    const Steering alarm{.yaw = expert.yaw, .pitch = {0, 0, 0, 0, 0, 0, 1}};
    Teacher careful{1, {.learner_share = 0.8, .blunder_share = 0}};
    Teacher careless{1, {.learner_share = 0.8, .blunder_share = 1}};
    int by_learner = 0;
    for (int second = 0; second < 2000; ++second) {
        by_learner += careful.steer(second, expert, &learner).yaw == learner.yaw ? 1 : 0;
        EXPECT_EQ(careful.steer(second, expert, nullptr).yaw, expert.yaw);
        const Steering blunder = careless.steer(second, expert, &learner);
        EXPECT_NE(blunder.yaw == expert.yaw, blunder.pitch == expert.pitch);
        EXPECT_EQ(careless.steer(second, alarm, &learner).yaw, alarm.yaw);
    }
    EXPECT_NEAR(by_learner, 1600, 100);
}

TEST(Scatter, GivesVariedPlacingsThatAreClearOfTheReef) {
    Reef reef{7};
    const SeaFloor& floor = reef.layout().floor();
    int lower = 0;
    int turned_back = 0;
    for (int i = 0; i < 400; ++i) {
        const dvec2 place{0.1 * i, 0};
        const Placing body = level({place, std::max<double>(top_at(reef, place), floor.at(place).canopy) + 0.2});
        if (touches(reef, body)) continue;
        const Placing other = scattered(reef, body, Dice(i));
        EXPECT_FALSE(touches(reef, other));
        EXPECT_LT(glm::distance(other.position, body.position), 1.6);
        EXPECT_LT(glm::distance(Placing::of(other.pose()).axes[0], other.axes[0]), 1e-5);
        lower += other.position.z - floor.at(other.position).canopy < 0.12 ? 1 : 0;
        turned_back += other.axes[0].x < 0 ? 1 : 0;
    }
    EXPECT_GT(lower, 40);
    EXPECT_GT(turned_back, 40);
}

TEST(Collector, SavesFramesWithLabelsExceptFromInsideTheReef) {
    Harness collector{"sim.collector"};
    const std::vector<std::uint8_t> padded_bgr{'b', 'g', 'r', '-', 'B', 'G', 'R', '-'};
    const Image image{.height = 2, .width = 1, .encoding = "bgr8", .step = 4, .data = Array<std::uint8_t>{padded_bgr}};
    const Steering label{.yaw = {0, 1, 0, 0, 0, 0, 0}, .pitch = {0, 0, 0, 0, 1, 0, 0}};
    for (const double z : {-20.0, -2.0})
        collector.put("truth", swimming({0, 0, z})).put("label", label).feed("image", image);

    EXPECT_EQ(testing::read_file(collector.folder() / "labels.csv"),
              "file,frame,yaw,pitch,version,labeller\nframes/000000.ppm,,-2,1,1,simulator\n");
    EXPECT_EQ(testing::read_file(collector.folder() / "frames/000000.ppm"), "P6\n1 2\n255\nrgbRGB");
}

}  // namespace
}  // namespace wrasse::sim
