#include <wrasse/cdr.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

#include <cmath>

using namespace wrasse;

struct Smooth : Node {
    Input<Depth> raw{this, "depth", "Noisy readings"};
    Output<Depth> smoothed{this, "depth", "Their running average"};
    Param<double> gain{this, "gain", 0.2, between(0.001, 1), "The weight of the newest reading", adjustable};

    Depth average{NAN};

    void process() override {
        if (!std::isfinite(raw->depth)) return;  // One bad reading would spoil the average for good.
        average.depth = std::isnan(average.depth) ? raw->depth : std::lerp(average.depth, raw->depth, *gain);
        smoothed.send(average);
        metric("depth_m", average.depth);
    }

    Bytes save() const override { return cdr::encode(average); }
    void restore(std::span<const std::byte> state) override { average = cdr::decode<Depth>(state); }
};
WRASSE_NODE(Smooth, "my_plugin.smooth", "Smooths depth readings");
