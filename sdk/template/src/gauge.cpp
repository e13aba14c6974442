#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

#include <cmath>

using namespace wrasse;

/// Stands in for a sensor, so that the example graph needs no other plugin and no data.
struct Gauge : Source {
    Output<Depth> depth{this, "depth", "Ten readings a second"};
    Param<int> count{this, "count", 100, at_least(1), "How many readings to send"};

    int sent = 0;

    Pace pace() const override { return Pace::computed; }
    void produce() override {
        const double swell = 0.3 * std::sin(sent);
        depth.send({5 + swell}, sent * 100ms);
        if (++sent == *count) finish();
    }
};
WRASSE_NODE(Gauge, "my_plugin.gauge", "Makes up depth readings, 5 m under a swell");
