#include "swimmer.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <random>

namespace wrasse::aqua {
namespace {

using Quantity = double Moment::*;

/// No gain was tuned on these.
constexpr std::array<std::uint64_t, 10> seeds{9001, 9002, 9003, 9004, 9005, 9006, 9007, 9008, 9009, 9010};

double mean(const Track& track, Quantity quantity) {
    double sum = 0;
    for (const Moment& moment : track) sum += moment.*quantity;
    return sum / track.size();
}

double rms(const Track& track, Quantity quantity, double about) {
    double sum = 0;
    for (const Moment& moment : track) sum += std::pow(moment.*quantity - about, 2);
    return std::sqrt(sum / track.size());
}

double furthest(const Track& track, Quantity quantity, double from = 0) {
    double most = 0;
    for (const Moment& moment : track) most = std::max(most, std::abs(moment.*quantity - from));
    return most;
}

double least(const Track& track, Quantity quantity) { return std::ranges::min(track, {}, quantity).*quantity; }
double most(const Track& track, Quantity quantity) { return std::ranges::max(track, {}, quantity).*quantity; }

/// Two minutes of sudden stops, starts and changes, as surprise gives.
Track change_speed(Swimmer& swimmer, std::uint64_t seed) {
    constexpr std::array<Time, 6> stretches{400ms, 1s, 2s, 3s, 5s, 8s};
    constexpr std::array speeds{0.0, 0.0, 0.05, 0.2, 0.5, 0.8, 1.0, 1.0};
    std::mt19937_64 random{seed};
    Track track;
    while (track.size() < 120 * 50) {
        const Time stretch = stretches[random() % stretches.size()];
        std::ranges::copy(swimmer.swim(stretch, speeds[random() % speeds.size()]), std::back_inserter(track));
    }
    return track;
}

struct Worst {
    double depth_rms = 0, roll = 0, heading = 0;

    void add(const Track& track) {
        depth_rms = std::max(depth_rms, rms(track, &Moment::depth, 4));
        roll = std::max(roll, furthest(track, &Moment::roll));
        heading = std::max(heading, furthest(track, &Moment::heading));
    }
};

/// A speed, or none for changes of speed.
class InSurge : public ::testing::TestWithParam<std::optional<double>> {
protected:
    static std::pair<Worst, double> measure(const std::string& prefix) {
        Worst worst;
        double speed = 0;
        for (const std::uint64_t seed : seeds) {
            Swimmer swimmer{seed, prefix};
            const Track track = GetParam() ? swimmer.swim(60s, *GetParam()) : change_speed(swimmer, seed);
            worst.add(track);
            speed += mean({track.begin() + 500, track.end()}, &Moment::speed) / seeds.size();
        }
        fmt::print("{:6} depth {:.3f} m RMS, roll {:.1f} deg, heading {:.1f} deg, speed {:.3f} m/s\n", prefix,
                   worst.depth_rms, worst.roll, worst.heading, speed);
        return {worst, speed};
    }
};

TEST_P(InSurge, HoldsDepthRollAndSpeedBetterThanTheStockController) {
    const auto [ours, speed] = measure("");
    EXPECT_LT(ours.depth_rms, 0.05);
    EXPECT_LT(ours.roll, 3);
    EXPECT_LT(ours.heading, 10);
    if (GetParam()) {
        EXPECT_NEAR(speed, 0.45 * *GetParam(), *GetParam() < 0.2 ? 0.03 : 0.01);
    }
    const Worst stock = measure("stock_").first;
    EXPECT_LT(2 * ours.depth_rms, stock.depth_rms);
    EXPECT_LT(ours.roll, stock.roll);
}
INSTANTIATE_TEST_SUITE_P(Aqua, InSurge, ::testing::Values(0.0, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0, std::nullopt),
                         [](const auto& each) {
                             return each.param ? fmt::format("At{:.0f}Percent", 100 * *each.param) : "ThroughChanges";
                         });

TEST(Aqua, StaysStableWithMassDragAndThrustWrongAndLateSensors) {
    Worst worst;
    for (unsigned corner = 0; corner < 8; ++corner) {
        const auto scale = [&](unsigned bit) { return (corner & bit) != 0 ? 1.3 : 0.7; };
        for (const std::uint64_t seed : seeds) {
            Swimmer swimmer{seed};
            swimmer.vehicle.set("mass_scale", scale(1)).set("drag_scale", scale(2)).set("thrust_scale", scale(4));
            swimmer.vehicle.set("delay_s", 0.06);
            worst.add(change_speed(swimmer, seed));
        }
    }
    fmt::print("depth {:.3f} m RMS, roll {:.1f} deg, heading {:.1f} deg\n", worst.depth_rms, worst.roll, worst.heading);
    EXPECT_LT(worst.depth_rms, 0.07);
    EXPECT_LT(worst.roll, 6);
    EXPECT_LT(worst.heading, 15);
}

/// Until the speed is under a fifth of cruising.
struct Stop {
    double seconds = 0, metres = 0;
};

Stop stop_of(const Track& track) {
    Stop stop;
    for (const Moment& moment : track) {
        if (moment.speed < 0.09) break;
        stop = {stop.seconds + 0.02, stop.metres + 0.02 * moment.speed};
    }
    return stop;
}

/// The longest stop from cruising, on being asked for `v`.
Stop longest_stop(const std::string& prefix, double v) {
    Stop longest;
    for (const std::uint64_t seed : seeds) {
        Swimmer swimmer{seed, prefix};
        swimmer.swim(15s, 1);
        const Stop stop = stop_of(swimmer.swim(15s, v));
        longest = {std::max(longest.seconds, stop.seconds), std::max(longest.metres, stop.metres)};
    }
    fmt::print("{:6} at v = {} stops within {:.2f} m and {:.1f} s\n", prefix, v, longest.metres, longest.seconds);
    return longest;
}

TEST(Aqua, StopsOverWhatItSawNoLaterThanTheStockController) {
    for (const double v : {0.0, 0.1}) {
        const Stop ours = longest_stop("", v);
        EXPECT_LT(ours.metres, 0.4);
        EXPECT_LT(ours.metres, longest_stop("stock_", v).metres);
    }
}

TEST(Aqua, StaysUnderAFifthOfCruisingSpeedOnceItHasStopped) {
    for (const std::uint64_t seed : seeds) {
        Swimmer swimmer{seed};
        swimmer.swim(15s, 1);
        swimmer.swim(1500ms, 0);
        EXPECT_LT(furthest(swimmer.swim(15s, 0), &Moment::speed), 0.09);
    }
}

TEST(Aqua, HasNoStaticErrorWhateverItsBuoyancy) {
    for (const double wet_weight : {-1.0, 0.5, 2.0}) {
        for (const double v : {0.0, 0.2, 1.0}) {
            Swimmer swimmer{1};
            swimmer.vehicle.set("surge_m_s", 0.0).set("wet_weight_n", wet_weight);
            swimmer.swim(40s, v);
            EXPECT_NEAR(mean(swimmer.swim(20s, v), &Moment::depth), 4, 0.005) << wet_weight << " N at v = " << v;
        }
    }
}

TEST(Aqua, RisesByPitchingAtSpeedAndByHeaveAtRestWithoutWindingUp) {
    for (const auto& [v, pitch] : {std::pair{0.0, 0.0}, {0.1, -14.0}, {0.2, -28.0}, {1.0, -28.0}}) {
        Swimmer swimmer{2};
        swimmer.vehicle.set("surge_m_s", 0.0).set("depth", 9.0);
        const Track track = swimmer.swim(70s, v);
        EXPECT_NEAR(least(track, &Moment::pitch), pitch, 6) << v;
        EXPECT_GT(least(track, &Moment::depth), 3.92) << v;
        EXPECT_NEAR(track.back().depth, 4, 0.02) << v;
    }
}

TEST(Aqua, HoversWithAllSixFlippersPointingDown) {
    Swimmer swimmer{3};
    swimmer.vehicle.set("surge_m_s", 0.0).set("wet_weight_n", 2.0);
    swimmer.swim(30s, 0);
    for (const double offset : swimmer.flippers.offset) EXPECT_NEAR(offset, std::numbers::pi / 2, 0.4);
}

TEST(Aqua, TurnsTheShortWayWhileDivingWithoutRolling) {
    for (const double v : {0.0, 0.3, 1.0}) {
        Swimmer swimmer{4};
        swimmer.target.heading = 2.6;
        swimmer.swim(20s, v);
        swimmer.target = {.heading = -2.1, .depth = 5};
        const Track track = swimmer.swim(20s, v);
        EXPECT_TRUE(std::ranges::all_of(track, [](const Moment& at) { return std::abs(at.heading) > 110; })) << v;
        EXPECT_NEAR(track[8 * 50].heading, -120, 6) << v;
        EXPECT_LT(furthest(track, &Moment::roll), 3) << v;
    }
}

TEST(Aqua, FollowsAPitchAndARollWhenDepthIsNotHeld) {
    Swimmer swimmer{5};
    swimmer.swim(10s, 1);
    swimmer.target = {.roll = 0.35, .pitch = 0.52, .depth = NAN, .hold_depth = false};
    swimmer.swim(4s, 1);
    const Track track = swimmer.swim(10s, 1);
    EXPECT_LT(furthest(track, &Moment::pitch, 30), 3);
    EXPECT_LT(furthest(track, &Moment::roll, 20), 3);
    EXPECT_NEAR(track.back().depth - track.front().depth, 10 * 0.45 / 2, 0.4);
}

TEST(Aqua, SwimsAtAnotherCruisingSpeedAndOnACalibratedRobot) {
    Swimmer swimmer{6};
    swimmer.vehicle.set("thrust_scale", 1.5);
    swimmer.autopilot.set("cruise_m_s", 0.3).set("stroke_speed_m_s", 0.56);
    swimmer.swim(10s, 1);
    EXPECT_NEAR(mean(swimmer.swim(20s, 1), &Moment::speed), 0.3, 0.015);
}

TEST(Aqua, StopsUprightWhenAnyInputIsLostAndGoesOnWhenItIsBack) {
    for (const std::string input : {"imu", "depth", "target", "speed", "command"}) {
        SCOPED_TRACE(input);
        Swimmer swimmer{7};
        swimmer.swim(15s, 1);
        swimmer.cut = {input};
        const Track lost = swimmer.swim(12s, 1);
        EXPECT_LT(stop_of(lost).metres, 0.9);
        EXPECT_LT(most({lost.end() - 250, lost.end()}, &Moment::speed), 0.09);
        EXPECT_LT(furthest(lost, &Moment::roll), 45);
        if (input == "target" || input == "speed") {
            EXPECT_LT(furthest(lost, &Moment::depth, 4), 0.15);
        }
        swimmer.cut = {};
        const Moment end = swimmer.swim(20s, 1).back();
        EXPECT_NEAR(end.speed, 0.45, 0.04);
        EXPECT_NEAR(end.depth, 4, 0.1);
    }
}

}  // namespace
}  // namespace wrasse::aqua
