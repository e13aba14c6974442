/// These tests wait for events, never for a length of time, so a busy machine cannot fail them.
#include "rig.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <thread>

namespace wrasse::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Status = Snapshot::Status;

struct Live : ::testing::TestWithParam<unsigned>, Rig {
    Outcome run(std::string_view nodes, Time duration = forever) {
        return Rig::run(nodes, {.threads = GetParam(), .duration = duration, .clock = Clock::live});
    }

    void interrupt_after(const std::string& node, wrasse_event_kind kind, int count) {
        on_call = [=, left = count](wrasse::Run& running, const std::string& called, const Call& call) mutable {
            if (called == node && call.kind == kind && --left == 0) running.interrupt();
        };
    }

    /// The reader is held inside its first call while the source sends nine more tokens.
    Outcome overrun(const std::string& policy) {
        std::latch reading{1};
        std::latch sent{1};
        on_call = [&](wrasse::Run&, const std::string& node, const Call& call) {
            if (node == "r" && call.kind == WRASSE_MESSAGE && call.read.at("in") == 0) {
                reading.count_down();
                sent.wait();
            }
            if (node == "c" && call.sent_times == std::vector<Time>{1ms}) reading.wait();
            if (node == "c" && call.kind == WRASSE_STOP) sent.count_down();
        };
        return run(R"("c": {"type": "probe.counter", "params": {"period": 0.001}},
                      "r": {"type": "probe.relay", "in": {"in": {"from": "c.out")" +
                   policy + "}}}");
    }
};
INSTANTIATE_TEST_SUITE_P(Threads, Live, ::testing::Values(1U, 2U), ::testing::PrintToStringParamName{});

TEST(DefaultClock, IsChosenByTheSources) {
    Rig rig;
    const auto clock_of = [&](const char* pace) {
        return rig.run(fmt::format(R"("c": {{"type": "probe.counter", "params": {{"count": 1, "pace": "{}"}}}})", pace))
            .snapshot.clock;
    };
    EXPECT_EQ(clock_of("blocking"), Clock::stepped);
    EXPECT_EQ(clock_of("live"), Clock::live);
}

TEST_P(Live, ASlowNodeGetsTheNewestMessagesAndNeverBlocksItsSource) {
    const Outcome outcome = overrun("");
    EXPECT_THAT(outcome.values("r"), ElementsAre(0, 8, 9));
    EXPECT_EQ(outcome.nodes.at("r").inputs[0].overflowed, 7);
}

TEST_P(Live, AnEdgeMayKeepTheOldestInstead) {
    const Outcome outcome = overrun(R"(, "policy": "drop_newest", "queue": 3)");
    EXPECT_THAT(outcome.values("r"), ElementsAre(0, 1, 2, 3));
    EXPECT_EQ(outcome.nodes.at("r").inputs[0].overflowed, 6);
}

TEST_P(Live, AnEdgeThatWaitsLosesNothing) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 3000, "period": 1e-9}},
        "r": {"type": "probe.relay", "in": {"in": {"from": "c.out", "policy": "wait", "queue": 1}}})");
    EXPECT_EQ(outcome.values("r").size(), 3000);
}

TEST_P(Live, CountsEveryMessageAsReadOrDropped) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 3000, "period": 1e-9}},
                                   "r": {"type": "probe.relay", "in": {"in": "c.out"}},
                                   "m": {"type": "probe.mixer", "in": {"left": "c.out", "right": "r.out"}})");
    const NodeStatistics& relay = outcome.nodes.at("r");
    const NodeStatistics& mixer = outcome.nodes.at("m");
    EXPECT_EQ(relay.calls + relay.inputs[0].dropped(), 3000);
    EXPECT_EQ(mixer.calls + mixer.inputs[2].dropped(), 3000);
    EXPECT_EQ(mixer.calls + mixer.inputs[3].dropped(), relay.calls);
    EXPECT_EQ(outcome.values("m", "left"), outcome.values("m", "right"));
}

TEST_P(Live, ControlKeepsTickingWhileEveryWorkerIsStuck) {
    interrupt_after("a", WRASSE_MESSAGE, 50);
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 1}},
        "x": {"type": "probe.relay", "params": {"stall": true}, "in": {"in": "c.out"}},
        "y": {"type": "probe.relay", "params": {"stall": true}, "in": {"in": "c.out"}},
        "eye": {"type": "probe.counter", "params": {"count": 1e6, "period": 0.01}},
        "pilot": {"type": "probe.controller", "params": {"period": 0.002}},
        "s": {"type": "probe.supervisor", "params": {"armed": true}, "in": {"in": "pilot.out"}},
        "a": {"type": "probe.actuator", "in": {"in": "s.out"}})");
    EXPECT_EQ(outcome.snapshot.status, Status::interrupted);
    EXPECT_EQ(outcome.values("a").size(), 50);
}

TEST_P(Live, AnActuatorStopsWithoutActingOnItsBacklog) {
    on_call = [&](wrasse::Run& running, const std::string& node, const Call& call) {
        if (node == "a" && call.kind == WRASSE_MESSAGE) running.interrupt();
    };
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"times": [0, 3600]}},
        "s": {"type": "probe.supervisor", "params": {"armed": true, "copies": 10}, "in": {"in": "c.out"}},
        "a": {"type": "probe.actuator", "in": {"in": {"from": "s.out", "queue": 100}}})");
    EXPECT_EQ(outcome.nodes.at("a").inputs[0].received, 10);
    EXPECT_EQ(outcome.values("a").size(), 1);
    EXPECT_EQ(outcome.calls.at("a").back().kind, WRASSE_STOP);
}

TEST_P(Live, IdleWorkFillsTheGapsAndYieldsToOtherNodes) {
    std::atomic<int> slices = 0;
    std::atomic<int> ticks = 0;
    on_call = [&](wrasse::Run& running, const std::string&, const Call& call) {
        slices += call.kind == WRASSE_IDLE;
        ticks += call.kind == WRASSE_TIMER && slices > 0;
        if (slices > 100 && ticks > 5) running.interrupt();
    };
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"times": [0, 3600]}},
                                   "m": {"type": "probe.mixer", "params": {"slices": 4}, "in": {"a": "c.out"}},
                                   "n": {"type": "probe.mixer", "params": {"slices": 4}, "in": {"a": "c.out"}},
                                   "t": {"type": "probe.mixer", "params": {"period": 0.001}})");
    EXPECT_GT(outcome.nodes.at("m").idle_slices + outcome.nodes.at("n").idle_slices, 100);
    EXPECT_GT(outcome.nodes.at("t").calls, 5);
}

TEST_P(Live, ARecordingIsNeverPlayedEarly) {
    const auto began = std::chrono::steady_clock::now();
    on_call = [&](wrasse::Run&, const std::string&, const Call& call) {
        if (call.kind != WRASSE_MESSAGE) return;
        EXPECT_GE(to_seconds(std::chrono::steady_clock::now() - began), call.time);
    };
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"times": [0.05, 0.1]}},
                                   "r": {"type": "probe.relay", "in": {"in": "c.out"}})");
    EXPECT_THAT(outcome.values("r"), ElementsAre(0, 1));
}

TEST_P(Live, EndsAfterTheTimeGiven) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 0, "trouble": "waits"}},
                                   "t": {"type": "probe.mixer", "params": {"period": 0.01}})",
                                50ms);
    EXPECT_EQ(outcome.snapshot.status, Status::finished);
    EXPECT_GE(outcome.snapshot.graph_time, 50ms);
}

TEST_P(Live, SaysWhenALatestValueStopsComing) {
    on_call = [](wrasse::Run& running, const std::string&, const Call& call) {
        if (call.kind == WRASSE_TIMER && call.time > 0.02) running.interrupt();
    };
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"times": [0, 3600]}},
        "m": {"type": "probe.controller", "params": {"period": 0.002},
              "in": {"latest": {"from": "c.out", "max_age_s": 0.01}}})");
    EXPECT_THAT(outcome.notices(), HasSubstr("m: 'latest' has had nothing new for over 0.01 s"));
    EXPECT_TRUE(outcome.calls_of("m", WRASSE_TIMER).back().read.empty());
}

}  // namespace
}  // namespace wrasse::testing
