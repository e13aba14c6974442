/// Sends the custom message of leg.hpp.
#include "leg.hpp"

#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

using namespace wrasse;

struct Legs : Node {
    Input<Depth> depth{this, "depth", "Readings"};
    Output<example::Leg> leg{this, "leg", "One for each `count` readings"};
    Param<std::size_t> count{this, "count", 10, between(2, 10000), "Readings in a leg"};

    std::vector<double> depths;

    void process() override {
        depths.push_back(depth->depth);
        if (depths.size() < *count) return;
        leg.send({.direction = depths.back() > depths.front() ? "down" : "up", .depths = depths});
        depths.clear();
    }
};
WRASSE_NODE(Legs, "example.legs", "Gathers depth readings into legs");
