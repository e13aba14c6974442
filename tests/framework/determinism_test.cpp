#include "random_graph.hpp"
#include "rig.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <random>
#include <thread>

namespace wrasse::testing {
namespace {

using namespace std::chrono_literals;

TEST(SteppedClock, GivesTheSameMessagesOnAnyNumberOfThreads) {
    std::size_t compared = 0;
    EXPECT_TRUE(rc::check([&] {
        const std::string nodes = random_nodes();
        RC_LOG() << nodes;
        Rig rig;
        const auto calls_on = [&](unsigned threads) {
            const Outcome outcome = rig.run(nodes, {.seed = 7, .threads = threads, .duration = 2s});
            RC_ASSERT(outcome.snapshot.status == Snapshot::Status::finished);
            return outcome.calls;
        };
        const auto expected = calls_on(1);
        // Calls of uneven length shake the order in which the threads reach the scheduler.
        rig.on_call = [](wrasse::Run&, const std::string&, const Call&) {
            thread_local std::minstd_rand random{std::hash<std::thread::id>{}(std::this_thread::get_id())};
            if (random() % 32 == 0) std::this_thread::sleep_for(20us);
        };
        for (const unsigned threads : {2U, 8U}) RC_ASSERT(calls_on(threads) == expected);
        for (const auto& [node, calls] : expected) compared += calls.size();
    }));
    EXPECT_GT(compared, 10'000);
}

// A witness makes each call a turn of its own. Without one, brief nodes work off their queues in one turn.
TEST(SteppedClock, GivesTheSameEventsWhenATurnTakesSeveralMessages) {
    EXPECT_TRUE(rc::check([&] {
        std::string nodes = R"("n0": {"type": "probe.counter", "params": {"count": 300, "period": 0.1, "loss": 0.2}})";
        const int length = 1 + below(4);
        for (int node = 1; node <= length; ++node) {
            const std::string edge = fmt::format(R"({{"from": "n{}.out", "queue": {}}})", node - 1, any_of({3, 8, 50}));
            nodes += below(2) == 0
                         ? fmt::format(R"(, "n{}": {{"type": "probe.relay", "in": {{"in": {}}}, "on_error": "skip",
                                       "params": {{"copies": {}, "fail_every": {}, "finish_at": {}}}}})",
                                       node, edge, any_of({1, 1, 2}), any_of({0, 23}), any_of({-1, -1, 150}))
                         : fmt::format(R"(, "n{}": {{"type": "probe.mixer", "in": {{"a": {}}},
                                       "params": {{"period": {}, "slices": {}, "loss": 0.1}}}})",
                                       node, edge, any_of({0.0, 1.3}), any_of({0, 0, 1}));
        }
        nodes += fmt::format(R"(, "end": {{"type": "probe.mixer", "in": {{"a": "n{}.out", "b": "n0.out"}}}})", length);
        RC_LOG() << nodes;
        Rig rig;
        const Outcome singly = rig.run(nodes, {.threads = 1});
        rig.keeps_calls = false;
        for (const auto& [name, node] : rig.run(nodes, {.threads = any_of({1U, 3U})}).nodes) {
            RC_ASSERT(node.metrics == singly.nodes.at(name).metrics);
            RC_ASSERT(node.calls == singly.nodes.at(name).calls);
            RC_ASSERT(node.skipped == singly.nodes.at(name).skipped);
        }
    }));
}

}  // namespace
}  // namespace wrasse::testing
