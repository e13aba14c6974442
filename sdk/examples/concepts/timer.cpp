/// A timer: tick() keeps its rate whatever the input does, and a Latest input is empty once it is too old.
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

using namespace wrasse;

struct DepthLimit : Node {
    static constexpr bool control = true;

    Latest<Depth> depth{this, "depth", 500ms, "The vehicle's depth"};
    Output<Speed> speed{this, "speed", "Ten times a second: 1, or 0 when too deep or unsure"};
    Param<double> limit{this, "limit_m", 30.0, above(0), "The greatest depth to swim at", adjustable};

    void start() override { set_timer(100ms); }
    void tick() override { speed.send({depth && depth->depth <= *limit ? 1.0 : 0.0}); }
};
WRASSE_NODE(DepthLimit, "example.depth_limit", "Stops the vehicle below a depth, or when the gauge falls silent");
