/// Idle work: answer at once, and improve the answer in short slices until the next message comes.
#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

#include <cmath>
#include <deque>

using namespace wrasse;

struct TypicalDepth : Node {
    Input<Depth> depth{this, "depth", "Readings, some of them wild"};
    Output<Depth> typical{this, "typical", "The estimate as it stood when the reading came"};

    std::deque<double> recent;
    double estimate = 0;

    void start() override { set_idle(20); }
    void process() override {
        if (!(std::abs(depth->depth) < 11000)) return;
        if (recent.empty()) estimate = depth->depth;
        if (recent.size() == 100) recent.pop_front();
        recent.push_back(depth->depth);
        typical.send({estimate});
    }
    /// One step of Weiszfeld's iteration towards the median.
    bool idle() override {
        if (recent.empty()) return false;
        double sum = 0, weights = 0;
        for (const double reading : recent) {
            const double weight = 1 / (std::abs(reading - estimate) + 0.01);
            sum += weight * reading;
            weights += weight;
        }
        const double before = std::exchange(estimate, sum / weights);
        return std::abs(estimate - before) > 1e-4;
    }
};
WRASSE_NODE(TypicalDepth, "example.typical_depth", "Follows the median of recent depths");
