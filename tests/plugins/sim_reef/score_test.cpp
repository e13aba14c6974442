#include "camera/camera.hpp"
#include "poses.hpp"
#include "score/contact.hpp"
#include "score/scorecard.hpp"

#include <wrasse/harness.hpp>

#include <gtest/gtest.h>

namespace wrasse::sim {
namespace {

TEST(Hull, MeetsATriangleExactlyWhenSomePointOfItIsInside) {
    Dice dice{1};
    int met = 0;
    for (int trial = 0; trial < 500; ++trial) {
        const vec3 a = 0.5F * dice.offset();
        const vec3 u = 0.4F * dice.offset();
        const vec3 v = 0.4F * dice.offset();
        float gap = INFINITY;
        for (int i = 0; i <= 60; ++i) {
            for (int j = 0; i + j <= 60; ++j) {
                const vec3 outside = glm::abs(a + u * (i / 60.0F) + v * (j / 60.0F)) - half_hull;
                gap = std::min(gap, std::max({outside.x, outside.y, outside.z}));
            }
        }
        if (gap >= 0 && gap < 0.01F) continue;  // Too close for the samples to tell.
        ASSERT_EQ(meets_hull({a, a + u, a + v}), gap < 0) << "trial " << trial;
        met += gap < 0 ? 1 : 0;
    }
    EXPECT_GT(met, 50);
}

TEST(Hull, TouchesWheneverAVertexOfTheReefIsInsideIt) {
    Reef reef{0};
    Dice dice{2};
    for (const Placement& thing : reef.layout().within({{-3, -3}, {3, 3}})) {
        const auto& vertices = reef.shape(thing).mesh.vertices;
        const vec3 vertex = thing.rotation * vertices[dice.below(vertices.size())].position * thing.scale;
        const Placing tilted =
            level(thing.foot + dvec3{vertex}, dice.between(0, turn)).carrying({}, dice.between(-1, 1));
        const vec3 hull_corner = 0.98F * half_hull * glm::sign(dice.offset());
        ASSERT_TRUE(touches(reef, tilted.carrying(hull_corner, 0))) << reef.shape(thing).name;
    }
}

TEST(Hull, ClearsTheSandByItsOwnThickness) {
    Reef reef{0};
    const dvec2 place = bare_sand(reef);
    const double sand = top_at(reef, place);
    EXPECT_FALSE(touches(reef, level({place, sand + 0.13})));
    EXPECT_TRUE(touches(reef, level({place, sand + 0.13}).carrying({}, 0.5F)));
    EXPECT_TRUE(touches(reef, level({place, sand + 0.05})));
    EXPECT_TRUE(touches(reef, level({place, sand - 2})));
}

TEST(Swath, CountsRepeatedGroundOnce) {
    Swath line;
    Swath laps;
    for (int i = 0; i <= 4000; ++i) {
        line.extend(0.01 * i * dvec2{bearing(0.7F)} - 20.0);
        laps.extend(2.0F * bearing(turn * i / 1000));
    }
    EXPECT_NEAR(line.new_share(), 1, 0.01);
    EXPECT_NEAR(laps.new_share(), 0.25, 0.01);
}

TEST(Outlook, AgreesWithTheForwardCamerasTruth) {
    const auto reef = Reef::shared(0);
    Camera camera{0, {.mount = Mount::left}};
    std::vector<std::uint8_t> classes(160 * 120);
    const Placing body = level({2, 0, -3.9}, 0.3);
    camera.render(body, 0, {.classes = classes});
    const double coral = std::ranges::count_if(classes, [](std::uint8_t what) { return is_coral(Class{what}); });
    EXPECT_GT(coral, 1000);
    EXPECT_NEAR(look_ahead(*reef, body).coral, coral / classes.size(), 0.03);

    const dvec2 place = bare_sand(*reef);
    const Outlook over_sand = look_ahead(*reef, level({place, top_at(*reef, place) + 0.5}));
    EXPECT_NEAR(over_sand.nearest, 0.5 / std::sin(45.5 * turn / 360), 0.06);
}

TEST(Score, MeasuresDistanceDepthErrorAndRoll) {
    Harness node{"sim.score"};
    for (int i = 0; i <= 100; ++i) {
        Odometry truth = swimming({0.02 * i, 0, -2.1});
        if (i == 50) truth.pose.pose.orientation = {std::sin(-0.05), 0, 0, std::cos(-0.05)};
        node.put("target", Target{.depth = 2}, i * 20ms).feed("truth", truth, i * 20ms);
    }
    const auto& metrics = node.stop().metrics();
    EXPECT_NEAR(metrics.at("distance_m"), 2, 1e-9);
    EXPECT_NEAR(metrics.at("depth_rms_m"), 0.1, 1e-9);
    EXPECT_NEAR(metrics.at("roll_max_deg"), 5.73, 0.01);
    EXPECT_EQ(metrics.at("duration_s"), 2);
    EXPECT_EQ(metrics.at("contacts"), 0);
}

TEST(Score, CountsAScrapeAsOneContact) {
    const auto reef = Reef::shared(0);
    const dvec2 place = bare_sand(*reef);
    Scorecard card{0, 0.45};
    Time time{};
    for (const double height : {1, 0, 0, 1, 0, 1, 1, 1, 1, 0, 1}) {
        card.observe(time += 400ms, swimming({place, top_at(*reef, place) + height}), nullptr);
    }
    EXPECT_EQ(card.metrics().at("contacts"), 2);
}

TEST(Score, CountsAHoverOnlyWhileARareObjectIsInView) {
    const auto reef = Reef::shared(0);
    const dvec3 object = reef->layout().rare_objects(Area{dvec2{0}, survey_corner}.widened(1)).front().foot;
    const auto passed_and_hovered = [&](double aside, int slow_at, double speed) {
        Scorecard card{0, 0.45};
        for (int metres = -6; metres <= 6; ++metres) {
            const dvec3 at{object.x + metres, object.y + aside, -3.2};
            card.observe((metres + 6) * 1s, swimming(at, 0, metres == slow_at ? speed : 0.45), nullptr);
        }
        return std::pair{card.metrics().at("rare_objects_passed"), card.metrics().at("rare_objects_hovered")};
    };
    EXPECT_EQ(passed_and_hovered(0, 0, 0.08), std::pair(1.0, 1.0));
    EXPECT_EQ(passed_and_hovered(0, 0, 0.1), std::pair(1.0, 0.0));
    EXPECT_EQ(passed_and_hovered(0, 0, -0.3), std::pair(1.0, 0.0));
    EXPECT_EQ(passed_and_hovered(0, 4, 0), std::pair(1.0, 0.0));
    EXPECT_EQ(passed_and_hovered(4, 0, 0), std::pair(0.0, 0.0));
}

TEST(Score, OfNoDiveIsAllZero) {
    Harness node{"sim.score"};
    for (const auto& [name, value] : node.start().stop().metrics()) EXPECT_EQ(value, 0) << name;
    EXPECT_EQ(node.metrics().size(), 14);
}

}  // namespace
}  // namespace wrasse::sim
