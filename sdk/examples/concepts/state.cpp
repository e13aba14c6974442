/// Saved state: a successor, such as a rebuilt node, carries on where this one stopped.
#include <wrasse/cdr.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

#include <cmath>

using namespace wrasse;

struct DiveRecord {
    std::uint32_t version = 1;
    double deepest = 0;
};
WRASSE_MESSAGE(DiveRecord, "example_msgs/DiveRecord", "The state of example.deepest", version, deepest);

struct Deepest : Node {
    Input<Depth> depth{this, "depth", "Readings"};
    Output<Depth> deepest{this, "deepest", "The greatest so far"};

    DiveRecord record;

    void process() override {
        if (std::isfinite(depth->depth) && depth->depth > record.deepest) record.deepest = depth->depth;
        deepest.send({record.deepest});
    }
    void stop() override { metric("deepest_m", record.deepest); }

    Bytes save() const override { return cdr::encode(record); }
    void restore(std::span<const std::byte> state) override {
        const auto saved = cdr::decode<DiveRecord>(state);
        if (saved.version != record.version) throw std::runtime_error{"the state is from another version of the node"};
        record = saved;
    }
};
WRASSE_NODE(Deepest, "example.deepest", "Remembers the greatest depth of the dive");
