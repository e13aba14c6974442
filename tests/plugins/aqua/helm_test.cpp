#include "helm.hpp"

#include <gmock/gmock.h>

#include <random>

namespace wrasse::aqua {
namespace {

using namespace std::chrono_literals;

TEST(Helm, SlewsToTheParkedPostureThatTheGaitNamesOutright) {
    Helm helm{true};
    helm.permit(forever);
    helm.step(0ms, true);
    helm.steer(parking_gait({}, 1), forever);
    EXPECT_NEAR(helm.step(20ms, true)->flippers.offset[0], 0.2513, 1e-4);
    EXPECT_NEAR(helm.step(40ms, true)->flippers.offset[3], -0.5027, 1e-4);
    for (Time now = 60ms; now < 140ms; now += 20ms) helm.step(now, true);
    EXPECT_EQ(helm.step(140ms, true)->flippers.offset[0], pi / 2);
}

TEST(Helm, EndsTheStrokeAtOnceThenBrakesThenSaysStopThenFallsSilent) {
    Helm helm{true};
    helm.permit(500ms);
    helm.steer(strokes({}, {1, 1, 1, 1, 1, 1}), forever);
    Time now{};
    for (; now < 500ms; now += 20ms) EXPECT_EQ(helm.step(now, true)->flippers.amplitude[0], cruising_amplitude);

    std::vector<Helm::Orders> stop;
    for (; const auto orders = helm.step(now, true); now += 20ms) stop.push_back(*orders);
    EXPECT_LT(now, 2s);
    for (const Helm::Orders& orders : stop) EXPECT_EQ(orders.flippers.amplitude, PerFlipper{});
    EXPECT_EQ(stop.at(25).flippers.offset, parking_gait({}, 1).offset);
    EXPECT_FALSE(stop.back().alive);
    EXPECT_EQ(stop.back().flippers.offset, PerFlipper{});
}

TEST(Helm, StaysWithinTheMotorsLimitsWhateverItIsGiven) {
    const std::array<double, 8> values{NAN, INFINITY, 1e300, -1e300, 0, 0.3, -3, 2.5};
    std::mt19937 random{1};
    Helm helm{true};
    helm.permit(forever);
    FlipperCommand command;
    PerFlipper offset{};
    for (Time now = 20ms; now < 100s; now += 20ms) {
        const std::array fields{&command.offset, &command.amplitude, &command.frequency, &command.phase};
        fields.at(random() % 4)->at(2) = values.at(random() % values.size());
        helm.steer(command, forever);
        const FlipperCommand sent = helm.step(now, true).value_or(Helm::Orders{}).flippers;
        ASSERT_NEAR(sent.offset[2], offset[2], now == 20ms ? 0.51 : 0.2514);
        ASSERT_NEAR(sent.amplitude[2], 0.262, 0.262);
        ASSERT_NEAR(sent.frequency[2], 1.5, 1.5);
        ASSERT_NEAR(sent.phase[2], 0, 6.3);
        offset = sent.offset;
    }
}

}  // namespace
}  // namespace wrasse::aqua
