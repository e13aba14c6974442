#include "rig.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <random>
#include <thread>

namespace wrasse::testing {
namespace {

using namespace std::chrono_literals;

int below(int limit) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit)); }

template <class T>
T any_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
}

/// The periods and delays are multiples of one another, so that many events fall on the same instant.
std::string random_nodes() {
    const int sources = below(4);
    const int count = sources + 1 + below(7);
    std::vector<std::string> nodes;
    nodes.reserve(count);
    for (int node = 0; node < sources; ++node) {
        nodes.push_back(fmt::format(
            R"("n{}": {{"type": "probe.counter", "params": {{"count": {}, "period": {}, "loss": {}, "pace": "{}"}}}})",
            node, below(30), any_of({0.05, 0.1, 0.3}), any_of({0.0, 0.2}), any_of({"computed", "blocking"})));
    }
    for (int node = sources; node < count; ++node) {
        std::vector<std::string> inputs;
        for (const char* input : {"a", "b", "left", "right", "latest"}) {
            if (below(2) == 0) continue;
            const int sender = below(3) == 0 || node == 0 ? below(count) : below(node);
            const std::string feedback =
                sender < node ? "" : fmt::format(R"(, "feedback": true, "delay_s": {})", any_of({1e-9, 0.05, 0.25}));
            inputs.push_back(fmt::format(R"("{}": {{"from": "n{}.out", "queue": {}{}}})", input, sender,
                                         any_of({1, 2, 8}), feedback));
        }
        nodes.push_back(fmt::format(R"("n{}": {{"type": "{}", "in": {{{}}},
            "params": {{"period": {}, "slices": {}, "loss": {}, "max_hops": 4}}}})",
                                    node, any_of({"probe.mixer", "probe.controller"}), fmt::join(inputs, ", "),
                                    any_of({0.0, 0.0, 0.1, 0.35}), below(3), any_of({0.0, 0.3})));
    }
    return fmt::format("{}", fmt::join(nodes, ",\n"));
}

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

}  // namespace
}  // namespace wrasse::testing
