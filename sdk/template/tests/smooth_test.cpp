#include <wrasse/harness.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/test.hpp>

#include <cmath>

using namespace wrasse;

WRASSE_TEST(moves_towards_the_newest_reading) {
    Harness node{"my_plugin.smooth"};
    node.set("gain", 0.25).feed("depth", Depth{4}).feed("depth", Depth{8}, 100ms);
    WRASSE_EXPECT_NEAR(node.last<Depth>("depth").depth, 5, 1e-9);
}

WRASSE_TEST(ignores_a_reading_that_is_no_number) {
    Harness node{"my_plugin.smooth"};
    node.feed("depth", Depth{4}).feed("depth", Depth{NAN}, 100ms).feed("depth", Depth{4}, 200ms);
    WRASSE_EXPECT(node.sent<Depth>("depth").size() == 2);
    WRASSE_EXPECT_NEAR(node.last<Depth>("depth").depth, 4, 1e-9);
}
