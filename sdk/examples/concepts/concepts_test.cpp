#include "leg.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/test.hpp>

#include <cmath>
#include <fstream>

using namespace wrasse;

WRASSE_TEST(the_source_finishes_at_the_bottom) {
    Harness node{"example.descent"};
    node.set("bottom_m", 1).produce();
    WRASSE_EXPECT_NEAR(node.last<Depth>("depth").depth, 1, 1e-12);
    WRASSE_EXPECT(node.times("depth").back() == 2s);
}

WRASSE_TEST(the_sink_writes_a_row_for_each_reading) {
    Harness node{"example.depth_log"};
    node.feed("depth", Depth{2.5}, 1500ms).stop();
    std::ifstream file{node.folder() / "depth.csv"};
    WRASSE_EXPECT(std::string{std::istreambuf_iterator{file}, {}} == "time_s,depth_m\n1.5,2.5\n");
}

WRASSE_TEST(the_custom_message_carries_text_and_an_array) {
    Harness node{"example.legs"};
    node.set("count", 2).feed("depth", Depth{1}).feed("depth", Depth{3});
    const auto leg = node.last<example::Leg>("leg");
    WRASSE_EXPECT(leg.direction == "down" && leg.depths.size() == 2 && leg.depths[1] == 3);
}

WRASSE_TEST(matched_inputs_are_read_together) {
    Harness node{"example.seabed"};
    node.put("depth", Depth{10}).put("altitude", Range{.range = 2}).process();
    node.put("depth", Depth{10}, 1s).put("altitude", Range{.range = INFINITY}, 1s).process();
    WRASSE_EXPECT(node.sent<Depth>("seabed").size() == 1 && node.last<Depth>("seabed").depth == 12);
}

WRASSE_TEST(the_timer_stops_the_vehicle_when_its_input_goes_stale) {
    Harness node{"example.depth_limit"};
    WRASSE_EXPECT(node.put("depth", Depth{10}).advance(500ms).last<Speed>("speed").v == 1);
    WRASSE_EXPECT(node.advance(100ms).last<Speed>("speed").v == 0);
}

WRASSE_TEST(idle_work_pulls_the_estimate_away_from_a_wild_reading) {
    Harness node{"example.typical_depth"};
    for (const double reading : {90.0, 5.0, 5.1, 4.9, 5.0, 5.0}) node.feed("depth", Depth{reading});
    WRASSE_EXPECT_NEAR(node.last<Depth>("typical").depth, 5, 0.1);
}

WRASSE_TEST(a_successor_remembers_the_deepest_point) {
    Harness first{"example.deepest"};
    Harness second{"example.deepest"};
    second.restore(first.feed("depth", Depth{12}).save()).feed("depth", Depth{3});
    WRASSE_EXPECT(second.last<Depth>("deepest").depth == 12);
}
