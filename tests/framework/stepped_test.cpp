#include "probes/token.hpp"
#include "rig.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <set>

namespace wrasse::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Status = Snapshot::Status;

/// Each test runs on one thread and on several.
struct Stepped : ::testing::TestWithParam<unsigned>, Rig {
    Outcome run(std::string_view nodes, RunOptions options = {}) {
        options.threads = GetParam();
        return Rig::run(nodes, std::move(options));
    }
};
INSTANTIATE_TEST_SUITE_P(Threads, Stepped, ::testing::Values(1U, 4U), ::testing::PrintToStringParamName{});

TEST_P(Stepped, KeepsAMillionMessagesInOrder) {
    keeps_calls = false;
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 500000}},
                                   "x": {"type": "probe.relay", "in": {"in": "c.out"}},
                                   "y": {"type": "probe.relay", "in": {"in": "x.out"}})");
    EXPECT_EQ(outcome.snapshot.status, Status::finished);
    EXPECT_EQ(outcome.nodes.at("y").metrics.at("seen"), 500'000);
    EXPECT_EQ(outcome.nodes.at("y").metrics.at("disorder"), 0);
}

TEST_P(Stepped, MakesASenderWaitForAFullQueue) {
    std::atomic<int> ahead = 0;
    std::atomic<int> most_ahead = 0;
    on_call = [&](wrasse::Run&, const std::string& node, const Call& call) {
        if (node == "c" && !call.sent.empty()) most_ahead = std::max(most_ahead.load(), ++ahead);
        if (call.kind == WRASSE_MESSAGE) --ahead;
    };
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 2000, "pace": "blocking"}},
                                   "r": {"type": "probe.relay", "in": {"in": {"from": "c.out", "queue": 3}}})");
    EXPECT_EQ(outcome.values("r").size(), 2000);
    EXPECT_LE(most_ahead, 3 + 1);
}

TEST_P(Stepped, SharesAPayloadAmongItsReadersWithoutCopying) {
    std::mutex mutex;
    std::set<const void*> addresses;
    RunOptions options{.folder = folder / "run", .threads = GetParam()};
    options.witness = [&](const GraphNode&, const wrasse_event& event, const hosting::Effects&) {
        const std::scoped_lock lock{mutex};
        if (event.kind != WRASSE_MESSAGE) return;
        addresses.insert(static_cast<const probe::Token*>(event.inputs[0].data)->payload.data());
    };
    wrasse::Run{resolve(R"("c": {"type": "probe.counter", "params": {"count": 1, "bytes": 1000000}},
                           "x": {"type": "probe.relay", "in": {"in": "c.out"}},
                           "y": {"type": "probe.relay", "in": {"in": "c.out"}},
                           "z": {"type": "probe.relay", "in": {"in": "x.out"}})"),
                options}
        .execute();
    EXPECT_EQ(addresses.size(), 1);
}

TEST(Pipeline, AnEarlyStageGoesOnWhileALaterOneIsBusy) {
    Rig rig;
    std::latch ahead{1};
    rig.on_call = [&](wrasse::Run&, const std::string& node, const Call& call) {
        if (call.kind != WRASSE_MESSAGE) return;
        if (node == "x" && call.time == 3) ahead.count_down();
        if (node == "y") ahead.wait();
    };
    const Outcome outcome = rig.run(R"("c": {"type": "probe.counter", "params": {"pace": "blocking"}},
                                       "x": {"type": "probe.relay", "in": {"in": {"from": "c.out", "queue": 1}}},
                                       "y": {"type": "probe.relay", "in": {"in": "x.out"}})",
                                    {.threads = 2});
    EXPECT_EQ(outcome.values("y").size(), 10);
}

TEST_P(Stepped, MergesTriggersByTimeAndThenAsDeclared) {
    const Outcome outcome = run(R"("slow": {"type": "probe.counter", "params": {"times": [1, 2.5]}},
                                   "fast": {"type": "probe.counter", "params": {"times": [0, 1, 2, 3]}},
                                   "m": {"type": "probe.mixer", "in": {"b": "fast.out", "a": "slow.out"}})");
    EXPECT_THAT(outcome.times("m"), ElementsAre(0, 1, 1, 2, 2.5, 3));
    EXPECT_THAT(outcome.values("m", "a"), ElementsAre(-1, 0, -1, -1, 1, -1));
}

TEST_P(Stepped, MatchesByTimeAndCountsWhatFindsNoPartner) {
    const auto graph = [](double tolerance) {
        return fmt::format(R"("l": {{"type": "probe.counter", "params": {{"times": [0, 1, 2, 3]}}}},
                              "r": {{"type": "probe.counter", "params": {{"times": [1, 2.01, 3]}}}},
                              "m": {{"type": "probe.mixer", "in": {{"left": "l.out", "right": "r.out"}},
                                     "match_tolerance_s": {}}})",
                           tolerance);
    };
    const Outcome exact = run(graph(0));
    EXPECT_THAT(exact.values("m", "left"), ElementsAre(1, 3));
    EXPECT_THAT(exact.values("m", "right"), ElementsAre(0, 2));
    EXPECT_EQ(exact.nodes.at("m").inputs[2].unmatched, 2);
    EXPECT_EQ(exact.nodes.at("m").inputs[3].unmatched, 1);
    EXPECT_THAT(run(graph(0.02)).values("m", "left"), ElementsAre(1, 2, 3));
}

TEST_P(Stepped, SaysWhenADeadSensorSilencesANode) {
    const Outcome outcome = run(R"("l": {"type": "probe.counter", "params": {"count": 200}},
                                   "r": {"type": "probe.counter", "params": {"count": 5}},
                                   "m": {"type": "probe.mixer", "in": {"left": "l.out", "right": "r.out"}})");
    EXPECT_THAT(outcome.notices(), HasSubstr("m: messages on 'left' find nothing of the same time on 'right'"));
    EXPECT_EQ(outcome.nodes.at("m").inputs[2].unmatched, 195);
}

TEST_P(Stepped, OffersTheLatestValueUntilItIsTooOld) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 7}},
                                   "s": {"type": "probe.counter", "params": {"times": [1, 1.5, 6]}},
                                   "m": {"type": "probe.mixer", "in": {"a": "c.out", "latest": "s.out"}})");
    EXPECT_THAT(outcome.values("m", "latest"), ElementsAre(-1, 0, 1, 1, -1, -1, 2));
    EXPECT_EQ(outcome.notices(), "m: 'latest' has had nothing new for over 2 s\n");
}

TEST_P(Stepped, TicksUntilTheInputEnds) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 3}},
        "m": {"type": "probe.mixer", "params": {"period": 0.5}, "in": {"latest": "c.out"}})");
    EXPECT_THAT(outcome.times("m", WRASSE_TIMER), ElementsAre(0.5, 1, 1.5, 2));
    EXPECT_THAT(outcome.values("m", "latest", WRASSE_TIMER), ElementsAre(0, 1, 1, 2));
}

TEST_P(Stepped, RunsAClosedLoopForTheTimeGiven) {
    const Outcome outcome = run(R"(
        "plant": {"type": "probe.mixer", "params": {"period": 0.25},
                  "in": {"latest": {"from": "pilot.out", "feedback": true}}},
        "pilot": {"type": "probe.relay", "in": {"in": "plant.out"}})",
                                {.duration = 1s});
    EXPECT_EQ(outcome.snapshot.status, Status::finished);
    EXPECT_THAT(outcome.times("plant", WRASSE_TIMER), ElementsAre(0.25, 0.5, 0.75, 1));
    const auto sent = outcome.values("pilot");
    EXPECT_THAT(outcome.values("plant", "latest", WRASSE_TIMER), ElementsAre(-1, sent[0], sent[1], sent[2]));
}

TEST_P(Stepped, EndsABareTimerWithTheSimulator) {
    const Outcome outcome = run(R"("timer": {"type": "probe.mixer", "params": {"period": 1}},
        "plant": {"type": "probe.relay", "params": {"finish_at": 2},
                  "in": {"in": {"from": "timer.out", "feedback": true}}})",
                                {.duration = 30s});
    EXPECT_THAT(outcome.times("timer", WRASSE_TIMER), ElementsAre(1, 2, 3));
}

TEST_P(Stepped, DelaysFeedback) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 4}},
        "m": {"type": "probe.mixer", "params": {"max_hops": 1},
              "in": {"a": "c.out", "b": {"from": "m.out", "feedback": true, "delay_s": 1.5}}})");
    EXPECT_THAT(outcome.values("m", "a"), ElementsAre(0, 1, -1, 2, -1, 3));
}

TEST_P(Stepped, FailsALoopWhoseMessagesMultiply) {
    keeps_calls = false;
    const Outcome outcome = run(R"("c": {"type": "probe.counter"},
        "m": {"type": "probe.mixer", "params": {"max_hops": 99},
              "in": {"a": "c.out", "b": {"from": "r.out", "feedback": true}}},
        "r": {"type": "probe.relay", "params": {"copies": 50}, "in": {"in": "m.out"}})");
    EXPECT_THAT(outcome.nodes.at("r").failure, HasSubstr("multiply faster than 'm' can take them"));
}

TEST_P(Stepped, GivesAFixedAmountOfIdleWorkAfterEachMessage) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 2}},
                                   "m": {"type": "probe.mixer", "params": {"slices": 4}, "in": {"a": "c.out"}})");
    EXPECT_THAT(outcome.times("m", WRASSE_IDLE), ElementsAre(0, 0, 0, 0, 1, 1, 1, 1));
}

TEST_P(Stepped, SurvivesAndCountsTimesThatRepeatOrGoBack) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"times": [1, 1, 0.5, 2]}},
                                   "r": {"type": "probe.relay", "in": {"in": "c.out"}})");
    EXPECT_THAT(outcome.times("r"), ElementsAre(1, 1.000000001, 1.000000002, 2));
    EXPECT_EQ(outcome.nodes.at("c").outputs[0].retimed, 2);
}

TEST_P(Stepped, RefusesTimesCountedFrom1970) {
    EXPECT_THAT(run(R"("c": {"type": "probe.counter", "params": {"times": [1.7e9]}})").nodes.at("c").failure,
                HasSubstr("times count from the start of the run"));
}

TEST_P(Stepped, CutsSourcesOffAtTheTimeGiven) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 1e12}},
                                   "r": {"type": "probe.relay", "in": {"in": "c.out"}})",
                                {.duration = 3s});
    EXPECT_THAT(outcome.values("r"), ElementsAre(0, 1, 2));
    EXPECT_EQ(outcome.snapshot.graph_time, 3s);
}

TEST_P(Stepped, DeliversWhatANodeSendsAsItStops) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 2}},
                                   "m": {"type": "probe.mixer", "in": {"a": "c.out"}},
                                   "r": {"type": "probe.relay", "in": {"in": "m.out"}})");
    EXPECT_EQ(outcome.values("r").size(), 3);
    EXPECT_EQ(outcome.calls.at("r").back().kind, WRASSE_STOP);
}

TEST_P(Stepped, GoesOnPastANodeThatFinishesEarly) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 100}},
                                   "early": {"type": "probe.relay", "params": {"finish_at": 1}, "in": {"in": "c.out"}},
                                   "late": {"type": "probe.relay", "in": {"in": "c.out"}})");
    EXPECT_EQ(outcome.nodes.at("early").inputs[0].unread, 98);
    EXPECT_EQ(outcome.values("late").size(), 100);
}

TEST_P(Stepped, NamesANodeThatThrowsAndStopsEveryNodeOnce) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 1e8}},
                                   "bad": {"type": "probe.relay", "params": {"fail_at": 5}, "in": {"in": "c.out"}},
                                   "after": {"type": "probe.relay", "in": {"in": "bad.out"}},
                                   "free": {"type": "probe.mixer", "params": {"period": 1}})");
    EXPECT_EQ(outcome.snapshot.status, Status::failed);
    EXPECT_EQ(outcome.notices(), "bad: a bad token\n");
    EXPECT_THAT(outcome.values("after"), ElementsAre(0, 1, 2, 3, 4));
    for (const auto& [node, calls] : outcome.calls) EXPECT_EQ(outcome.calls_of(node, WRASSE_STOP).size(), 1) << node;
}

TEST_P(Stepped, CarriesOnWhenAnObserverFails) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 100}},
                                   "o": {"type": "probe.observer", "params": {"fail_at": 5}, "in": {"in": "c.out"}},
                                   "s": {"type": "probe.supervisor", "params": {"armed": true}, "in": {"in": "c.out"}},
                                   "a": {"type": "probe.actuator", "in": {"in": "s.out"}})");
    EXPECT_EQ(outcome.snapshot.status, Status::failed);
    EXPECT_EQ(outcome.values("a").size(), 100);
}

TEST_P(Stepped, NeverStartsAnActuatorIfAnotherNodeCannotStart) {
    const Outcome outcome = run(R"("c": {"type": "probe.counter"},
                                   "s": {"type": "probe.supervisor", "params": {"armed": true}, "in": {"in": "c.out"}},
                                   "a": {"type": "probe.actuator", "in": {"in": "s.out"}},
                                   "d": {"type": "probe.counter", "params": {"trouble": "fails_to_start"}})");
    EXPECT_EQ(outcome.notices(), "d: no such camera\n");
    EXPECT_FALSE(outcome.calls.contains("a"));
    EXPECT_EQ(outcome.calls_of("c", WRASSE_STOP).size(), 1);
    EXPECT_EQ(outcome.calls_of("d", WRASSE_STOP).size(), 0);
}

TEST_P(Stepped, AdjustsAParameterBetweenTwoEvents) {
    on_call = [](wrasse::Run& running, const std::string& node, const Call& call) {
        if (node != "x" || call.kind != WRASSE_MESSAGE || call.time != 1) return;
        EXPECT_THROW(running.schedule(1, "copies", std::int64_t{2}, {}), WrongCall);
        EXPECT_THROW(running.schedule(1, "add", -1.0, {}), WrongCall);
        running.schedule(1, "add", 10.0, 2500ms);
    };
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 4}},
                                   "x": {"type": "probe.relay", "in": {"in": "c.out"}},
                                   "y": {"type": "probe.relay", "in": {"in": "x.out"}})");
    EXPECT_THAT(outcome.values("y"), ElementsAre(0, 1, 2, 13));
}

TEST_P(Stepped, SeedsEachNodeFromTheRunsSeedAndItsOwnPath) {
    const std::string lossy = R"({"type": "probe.counter", "params": {"count": 64, "loss": 0.5}})";
    const Outcome alone = run(R"("a": )" + lossy, {.seed = 1});
    const Outcome pair = run(R"("b": )" + lossy + R"(, "a": )" + lossy, {.seed = 1});
    EXPECT_EQ(alone.calls.at("a"), pair.calls.at("a"));
    EXPECT_NE(pair.calls.at("a"), pair.calls.at("b"));
    EXPECT_NE(alone.calls.at("a"), run(R"("a": )" + lossy, {.seed = 2}).calls.at("a"));
}

}  // namespace
}  // namespace wrasse::testing
