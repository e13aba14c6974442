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

}  // namespace
}  // namespace wrasse::testing
