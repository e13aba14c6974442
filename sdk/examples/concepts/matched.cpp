/// Matched inputs: process() runs once both have a message of one time.
#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

#include <cmath>

using namespace wrasse;

struct Seabed : Node {
    Matched<Depth> depth{this, "depth", "The vehicle's depth"};
    Matched<Range> altitude{this, "altitude", "Its height over the bottom"};
    Output<Depth> seabed{this, "seabed", "The depth of the bottom, when the altimeter finds it"};

    void process() override {
        const double total = depth->depth + altitude->range;
        if (std::isfinite(total)) seabed.send({total});
    }
};
WRASSE_NODE(Seabed, "example.seabed", "Adds depth and altitude");
