/// What it costs to pass an image from one node to the next.
#include "bench/comparison.hpp"
#include "graph/resolve.hpp"
#include "runtime/run.hpp"
#include "support/files.hpp"

#include <gst/gst.h>

#include <cstdlib>

namespace wrasse::bench {
namespace {

constexpr int messages = 100'000;
constexpr int hops = 10;

struct Chain {
    Clock clock = Clock::stepped;
    int count = messages;
    double period = 1e-9;
};

double wrasse_seconds(int length, const Chain& chain) {
    std::string nodes = fmt::format(R"("0": {{"type": "hop.repeat", "params": {{"count": {}, "period": {}}}}})",
                                    chain.count, chain.period);
    // On the live clock, lose nothing and hold as much as GStreamer's queue does.
    const char* edge = chain.clock == Clock::live ? R"(, "policy": "wait", "queue": 200)" : "";
    for (int node = 1; node <= length; ++node) {
        nodes += fmt::format(R"(, "{}": {{"type": "hop.identity", "in": {{"in": {{"from": "{}.out"{}}}}}}})", node,
                             node - 1, edge);
    }
    const testing::TemporaryFolder folder;
    testing::write_file(folder / "chain.json", R"({"version": 1, "nodes": {)" + nodes + "}}");
    Catalogue catalogue{{testing::build_folder() / "bench/hop"}};
    Run run{resolve(folder / "chain.json", {}, catalogue), {.folder = folder / "run", .clock = chain.clock}};
    return cpu_seconds([&] {
        if (run.execute().nodes.back().calls != static_cast<std::uint64_t>(chain.count)) std::abort();
    });
}

double gstreamer_seconds(int length, bool queues) {
    std::string description = fmt::format("fakesrc num-buffers={} silent=true", messages);
    for (int node = 0; node < length; ++node) {
        description += queues ? " ! queue silent=true" : "";
        description += " ! identity silent=true signal-handoffs=false";
    }
    description += " ! fakesink sync=false silent=true enable-last-sample=false";
    GstElement* pipeline = gst_parse_launch(description.c_str(), nullptr);
    const double seconds = cpu_seconds([&] {
        gst_element_set_state(pipeline, GST_STATE_PLAYING);
        gst_message_unref(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS));
    });
    gst_element_set_state(pipeline, GST_STATE_NULL);
    gst_object_unref(pipeline);
    return seconds;
}

/// A whole chain of ten, with its source, over ten.
template <class Setting, class Seconds>
Trial each_hop(Seconds seconds, Setting setting) {
    return [=] { return 1e9 * seconds(hops, setting) / hops / messages; };
}

/// A chain of eleven less a chain of one, over ten, so that neither side's source and sink count.
template <class Setting, class Seconds>
Trial one_more_hop(Seconds seconds, Setting setting) {
    return [=] { return 1e9 * (seconds(hops + 1, setting) - seconds(1, setting)) / hops / messages; };
}

}  // namespace
}  // namespace wrasse::bench

int main() {
    using namespace wrasse;
    using namespace wrasse::bench;
    gst_init(nullptr, nullptr);
    const Peer direct{"gstreamer", each_hop(gstreamer_seconds, false)};
    const Peer queued{"gstreamer", each_hop(gstreamer_seconds, true)};

    Comparison comparison{"hop", "ns of CPU a hop"};
    comparison.compare("no queues in the peer; ends left out", one_more_hop(wrasse_seconds, Chain{}),
                       {{"gstreamer", one_more_hop(gstreamer_seconds, false)}});
    comparison.compare("no queues in the peer", each_hop(wrasse_seconds, Chain{}), {direct});
    comparison.compare("a queue on each hop; stepped", each_hop(wrasse_seconds, Chain{}), {queued});
    comparison.compare("a queue on each hop; live", each_hop(wrasse_seconds, Chain{.clock = Clock::live}), {queued});

    constexpr int seconds = 5;
    fmt::print("Fed at 30 Hz, a live chain of ten takes {:.2f}% of a core.\n",
               100 * wrasse_seconds(hops, {.clock = Clock::live, .count = 30 * seconds, .period = 1.0 / 30}) / seconds);
}
