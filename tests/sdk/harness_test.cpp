#include <wrasse/cdr.hpp>
#include <wrasse/harness.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/node.hpp>

#include <gmock/gmock.h>

namespace wrasse {

struct Odometer : Node {
    Input<Speed> speed{this, "speed", "Added to the total"};
    Latest<Speed> bias{this, "bias", 1s, "Added too", optional};
    Output<Speed> total{this, "total", "After each message and each second"};
    Param<double> gain{this, "gain", 1.0, above(0), "Scales the speed", adjustable};
    Param<int> slices{this, "slices", 0, "Of idle work"};

    Speed sum;
    int idled = 0;

    void start() override {
        set_timer(1s);
        set_idle(*slices);
    }
    void process() override {
        if (speed->v < 0) throw std::runtime_error{"the speed is negative"};
        sum.v += *gain * speed->v + (bias ? bias->v : 0);
        total.send(sum);
    }
    void tick() override { total.send(sum); }
    bool idle() override { return ++idled > 0; }
    Bytes save() const override { return cdr::encode(sum); }
    void restore(std::span<const std::byte> state) override { sum = cdr::decode<Speed>(state); }
    void stop() override { metric("idled", idled); }
};
WRASSE_NODE(Odometer, "test.odometer");

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

auto throws(const char* cause) { return ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)); }

TEST(Harness, FeedsANodeAndKeepsTheTimeOfTheObservation) {
    Harness node{"test.odometer"};
    node.set("gain", 2.0).feed("speed", Speed{1}, 10ms).set("gain", 3.0).feed("speed", Speed{1}, 20ms);
    EXPECT_EQ(node.last<Speed>("total").v, 5);
    EXPECT_THAT(node.times("total"), ElementsAre(10ms, 20ms));
}

TEST(Harness, OffersALatestValueUntilItIsTooOld) {
    Harness node{"test.odometer"};
    node.put("bias", Speed{10}).feed("speed", Speed{1}, 500ms).feed("speed", Speed{1}, 1500ms);
    EXPECT_EQ(node.last<Speed>("total").v, 12);
}

TEST(Harness, GivesTimersAndIdleSlices) {
    Harness node{"test.odometer"};
    node.set("slices", std::int64_t{3}).feed("speed", Speed{}).clear().advance(2500ms).stop();
    EXPECT_THAT(node.times("total"), ElementsAre(1s, 2s));
    EXPECT_EQ(node.metrics().at("idled"), 3);
}

TEST(Harness, CarriesStateToASuccessor) {
    Harness first{"test.odometer"};
    Harness second{"test.odometer"};
    second.restore(first.feed("speed", Speed{4}).save()).feed("speed", Speed{1});
    EXPECT_EQ(second.last<Speed>("total").v, 5);
}

TEST(Harness, ThrowsWhatAGraphWouldReport) {
    EXPECT_THAT([] { Harness{"test.odomter"}; }, throws("test.odomter"));
    EXPECT_THAT([] { Harness{"test.odometer"}.feed("sped", Speed{}); }, throws("no input 'sped'; it has speed, bias"));
    EXPECT_THAT([] { Harness{"test.odometer"}.set("gain", 0.0); }, throws("a number above 0"));
    EXPECT_THAT([] { Harness{"test.odometer"}.start().set("slices", 1.0); }, throws("slices"));
    EXPECT_THAT([] { Harness{"test.odometer"}.feed("speed", Surprise{}); }, throws("wrasse_msgs/Speed"));
    EXPECT_THAT([] { Harness{"test.odometer"}.feed("speed", Speed{-1}); }, throws("the speed is negative"));
    EXPECT_THAT([] { Harness{"test.odometer"}.process(); }, throws("speed"));
}

}  // namespace
}  // namespace wrasse
