#include <wrasse/messages/control.hpp>
#include <wrasse/messages/safety.hpp>
#include <wrasse/node.hpp>

#include <algorithm>

namespace wrasse::bench {

/// Stands where a driver does, on the control thread. A tick that is missed counts as late until the next one comes.
struct Stopwatch : Node {
    static constexpr bool control = true;
    static constexpr Time period = 20ms;
    /// The timer runs from this node's start, and the graph only once every node has started.
    static constexpr Time settling = 3s;

    Latest<FlipperCommand> flippers{this, "flippers", forever, "Puts this node after the loop's own"};
    Output<Health> health{this, "health", "All is well"};

    Time due{};
    std::vector<Time> lateness;

    void start() override {
        due = observed() + period;
        set_timer(period);
    }

    void tick() override {
        for (const Time time = now(); due <= time; due += period) {
            if (due > settling) lateness.push_back(time - due);
        }
        health.send({.link = true});
    }

    void stop() override {
        std::ranges::sort(lateness);
        metric("median_s", to_seconds(lateness.at(lateness.size() / 2)));
        metric("p99_s", to_seconds(lateness.at(lateness.size() * 99 / 100)));
        metric("max_s", to_seconds(lateness.back()));
    }
};
WRASSE_NODE(Stopwatch, "bench.stopwatch", "Measures how late a 50 Hz timer is");

}  // namespace wrasse::bench
