#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

namespace wrasse::basics {

struct SteadySpeed : Node {
    Output<Speed> speed{this, "speed", "The speed, 0 to 1"};
    Param<double> v{this, "v", 0.0, between(0, 1), "Fraction of cruising speed", adjustable};
    Param<double> rate{this, "rate_hz", 10.0, between(0.01, 1000), "Messages a second"};

    void start() override { set_timer(from_seconds(1 / *rate)); }
    void tick() override { speed.send({*v}); }
};
WRASSE_NODE(SteadySpeed, "basics.steady_speed", "Asks for one speed, again and again");

}  // namespace wrasse::basics
