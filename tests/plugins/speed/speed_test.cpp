#include <wrasse/harness.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/messages/summary.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace wrasse {
namespace {

double speed(Harness& node, double q, Time time = {}) {
    return node.feed("surprise", Surprise{.q = q}, time).last<Speed>("speed").v;
}

TEST(Speed, FallsWithSurpriseAsEquation5Intends) {
    Harness node{"speed.from_surprise"};
    EXPECT_NEAR(speed(node, 0), 0.9933, 1e-4);
    EXPECT_EQ(speed(node, 0.5), 0.5);
    EXPECT_NEAR(speed(node, 0.9), 0.0180, 1e-4);
    EXPECT_EQ(speed(node, 1e308), 0);
    EXPECT_EQ(speed(node, -1e308), 1);
    EXPECT_NEAR(speed(node.set("gamma", 2.0), 1), 0.2689, 1e-4);
}

TEST(Speed, MovesOnAfterItsPatienceAndCanThenStopAgain) {
    Harness node{"speed.from_surprise"};
    node.set("patience_s", 10.0);
    EXPECT_LT(speed(node, 0.9, 100s), 0.02);
    EXPECT_LT(speed(node, 0.9, 109s), 0.02);
    EXPECT_EQ(speed(node, 0.9, 110s), 0.5);
    EXPECT_EQ(speed(node, 5.0, 500s), 0.5);
    EXPECT_GT(speed(node, 0.0, 501s), 0.99);
    EXPECT_LT(speed(node, 0.9, 600s), 0.02);
}

TEST(Speed, StopsForAsLongAsItsInputIsNotFinite) {
    for (const double q : {NAN, INFINITY, -INFINITY}) {
        Harness node{"speed.from_surprise"};
        for (Time time{}; time < 100s; time += 10s) EXPECT_EQ(speed(node, q, time), 0);
        EXPECT_GT(speed(node, 0, 100s), 0.99);
        EXPECT_EQ(node.stop().metrics().at("invalid_surprises"), 10);
        EXPECT_EQ(node.warnings().size(), 1);
    }
}

TEST(Speed, ASuccessorKeepsCountOfTheWaitEvenOnAnEarlierClock) {
    Harness first{"speed.from_surprise"}, second{"speed.from_surprise"};
    speed(first, 1, 100s);
    speed(first, 1, 120s);
    second.restore(first.save());
    EXPECT_LT(speed(second, 1, 0s), 0.01);
    EXPECT_EQ(speed(second, 1, 10s), 0.5);
}

}  // namespace
}  // namespace wrasse
