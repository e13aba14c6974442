#include "poses.hpp"
#include "score/contact.hpp"
#include "score/scorecard.hpp"

#include <gtest/gtest.h>
#include <malloc.h>

#include <set>

namespace wrasse::sim {
namespace {

std::vector<std::array<double, 4>> fingerprints(const std::vector<Placement>& things, const Area& area) {
    std::vector<std::array<double, 4>> prints;
    for (const Placement& thing : things) {
        if (area.contains(thing.foot)) prints.push_back({thing.foot.x, thing.foot.y, thing.foot.z, 1.0 * thing.shape});
    }
    std::ranges::sort(prints);
    return prints;
}

TEST(Reef, DependsOnTheSeedAndNotOnTheAreaAskedAbout) {
    const Reef one{1};
    const Reef other{2};
    const Area area{{-3, -4}, {27, 3}};
    const auto things = fingerprints(one.layout().within(area), area);
    EXPECT_GT(things.size(), 500);
    EXPECT_EQ(things, fingerprints(Reef{1}.layout().within(area.widened(13)), area));
    EXPECT_NE(things, fingerprints(other.layout().within(area), area));
}

TEST(Reef, IsSharedByAllWhoHoldItsSeed) {
    const auto reef = Reef::shared(1);
    EXPECT_EQ(reef, Reef::shared(1));
    EXPECT_NE(reef, Reef::shared(2));
}

TEST(Reef, HasEveryClassAndTallHeadsButNothingAboveTheCrest) {
    Reef reef{3};
    std::set<Class> classes;
    float tallest = 0;
    for (const Placement& thing : reef.layout().within({{0, -2}, {60, 80}})) {
        classes.insert(reef.shape(thing).what);
        ASSERT_LE(thing.radius, Layout::widest);
        ASSERT_LE(thing.foot.z + thing.height, crest);
        tallest = std::max<float>(tallest, thing.foot.z + thing.height - reef.layout().floor().at(thing.foot).z);
    }
    EXPECT_EQ(classes.size(), 8);  // Rock, six corals and the rare objects.
    EXPECT_GT(tallest, 2);
    for (int i = 0; i < 10'000; ++i) ASSERT_LE(top_at(reef, 0.04 * dvec2{i % 100 + 400, i / 100 - 50}), crest);
}

TEST(Reef, LaysFourDifferentRareObjectsAlongTheTransects) {
    const Reef keeps_the_shapes{0};
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const Reef reef{seed};
        std::set<std::string_view> names;
        const auto objects = reef.layout().rare_objects(Area{dvec2{0}, survey_corner}.widened(7));
        for (const Placement& object : objects) {
            names.insert(reef.shape(object).name);
            EXPECT_NEAR(std::remainder(object.foot.y, survey_corner.y), 0, 0.81);
            EXPECT_LE(object.foot.z + object.height, crest);
        }
        EXPECT_EQ(objects.size(), 4);
        EXPECT_EQ(names.size(), 4);
    }
}

TEST(SeaFloor, JoinsNearlyAllItsReefToTheStartAndIsOverHalfSand) {
    constexpr int side = 150;  // Samples, 2 m apart.
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const SeaFloor floor{seed};
        std::set<std::pair<int, int>> reef;
        for (int i = 0; i < side * side; ++i) {
            const ivec2 at = ivec2{i % side, i / side} - side / 2;
            if (floor.at(2 * at).reef > 0.9F) reef.emplace(at.x, at.y);
        }
        const double all = reef.size();
        for (std::vector<ivec2> open{{0, 0}}; !open.empty();) {
            const ivec2 at = open.back();
            open.pop_back();
            if (reef.erase({at.x, at.y}) == 0) continue;
            for (const ivec2 step : {ivec2{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) open.push_back(at + step);
        }
        EXPECT_LT(reef.size() / all, 0.05) << "seed " << seed;
        EXPECT_NEAR(all / (side * side), 0.38, 0.08) << "seed " << seed;
    }
}

struct Tally {
    double frames = 0, over_10 = 0, over_25 = 0, nearest = 0, touching = 0;

    void add(Reef& reef, const Placing& body) {
        const Outlook outlook = look_ahead(reef, body);
        ++frames;
        over_10 += outlook.coral > 0.1 ? 1 : 0;
        over_25 += outlook.coral > 0.25 ? 1 : 0;
        nearest += outlook.nearest;
        touching += touches(reef, body) ? 1 : 0;
    }
};

TEST(Reef, GivesStraightLinesCollisionsAndLongViewsWithoutCoral) {
    Tally all;
    for (std::uint64_t seed = 0; seed < 2; ++seed) {
        Reef reef{seed};
        const double touched = all.touching;
        for (int step = 0; step < 250; ++step) {
            const dvec2 place{0.6 * step, 0};
            all.add(reef, level({place, reef.layout().floor().at(place).z + 0.8}));
        }
        EXPECT_GT(all.touching, touched) << "seed " << seed;
    }
    EXPECT_LT(all.over_10 / all.frames, 0.7);
}

/// The heading, near `heading`, that leads over the most rock and round the heads.
double best_heading(Reef& reef, dvec2 place, double heading) {
    const SeaFloor& floor = reef.layout().floor();
    const auto merit = [&](double swerve) {
        const dvec2 ahead{bearing(heading + swerve)};
        double sum = -std::abs(swerve);
        for (int metres = 1; metres <= 6; ++metres) {
            const Ground ground = floor.at(place + 1.0 * metres * ahead);
            sum += ground.rock + ground.reef;
        }
        for (const double metres : {0.6, 1.2, 1.8}) {
            const dvec2 there = place + metres * ahead;
            sum -= 3 * std::max(0.0, top_at(reef, there) - floor.at(there).z - 0.5);
        }
        return sum;
    };
    return heading + 0.5 * std::ranges::max({-1.5, -0.8, -0.4, 0.0, 0.4, 0.8, 1.5}, {}, merit);
}

TEST(Reef, CanBeFollowedWithCoralInViewAndTheHullWellClear) {
    Tally all;
    for (std::uint64_t seed = 0; seed < 2; ++seed) {
        Reef reef{seed};
        dvec2 place{0};
        double heading = 0;
        for (int step = 0; step < 200; ++step) {
            heading = best_heading(reef, place, heading);
            place += 0.4 * dvec2{bearing(heading)};
            Placing body = level({place, top_at(reef, place)}, heading);
            while (touches(reef, body) || touches(reef, body.carrying({0, 0, -0.2F}, 0))) body.position.z += 0.03;
            all.add(reef, body);
        }
    }
    EXPECT_GT(all.over_10 / all.frames, 0.97);
    EXPECT_GT(all.over_25 / all.frames, 0.85);
    EXPECT_LT(all.nearest / all.frames, 0.6);
}

TEST(Reef, KeepsItsMemoryFlatOverKilometres) {
    Reef reef{4};
    const auto megabytes_after = [&](int first, int last) {
        for (int hop = first; hop < last; ++hop) reef.around({600.0 * hop, 0, -4});
        return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / 1e6;
    };
    const double early = megabytes_after(0, 4);
    EXPECT_LT(megabytes_after(4, 8), early + 20);
}

TEST(Reef, RefusesAPlaceThatIsNowhere) {
    Reef reef{0};
    EXPECT_THROW(reef.around({NAN, 0, 0}), std::runtime_error);
    EXPECT_THROW(reef.around({0, 2e6, 0}), std::runtime_error);
}

}  // namespace
}  // namespace wrasse::sim
