/// A source: it has no inputs, and gives each observation its time.
#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

using namespace wrasse;

struct Descent : Source {
    Output<Depth> depth{this, "depth", "Ten readings a second"};
    Param<double> bottom{this, "bottom_m", 5.0, between(0, 11000), "Where the descent ends"};

    int step = 0;

    /// It never waits. The default, Pace::blocking, is for files; Pace::live is for sensors, whose time is now().
    Pace pace() const override { return Pace::computed; }
    void produce() override {
        const double metres = 0.05 * step;
        depth.send({metres}, step++ * 100ms);
        if (metres >= *bottom) finish();
    }
};
WRASSE_NODE(Descent, "example.descent", "Sinks at half a metre a second");
