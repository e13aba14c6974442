#include <wrasse/harness.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/speed.hpp>

#include <gmock/gmock.h>

namespace wrasse {
namespace {

using ::testing::ElementsAre;

TEST(SteadySpeed, RepeatsItsSpeedAndFollowsAChange) {
    Harness node{"basics.steady_speed"};
    node.set("v", 0.25).set("rate_hz", 2).advance(1s);
    EXPECT_THAT(node.times("speed"), ElementsAre(500ms, 1s));
    EXPECT_EQ(node.last<Speed>("speed").v, 0.25);
    EXPECT_EQ(node.set("v", 0.75).advance(500ms).last<Speed>("speed").v, 0.75);
}

TEST(Throttle, PassesTheFirstImageOfEachPeriodWithoutCopyingIt) {
    const Image image{.height = 1, .width = 2, .encoding = "mono8", .step = 2, .data = {1, 2}};
    Harness node{"basics.throttle"};
    for (Time time{}; time < 500ms; time += 30ms) node.feed("image", image, time);
    EXPECT_THAT(node.times("image"), ElementsAre(0ms, 210ms, 420ms));
    EXPECT_EQ(node.last<Image>("image").data.data(), image.data.data());
}

}  // namespace
}  // namespace wrasse
