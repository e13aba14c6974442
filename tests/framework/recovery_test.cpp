#include "rig.hpp"

#include <gmock/gmock.h>

namespace wrasse::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct ErrorPolicy : ::testing::Test, Rig {
    /// Tokens 0 to `count` - 1 pass through "r", which has these options.
    Outcome through(const std::string& options, int count = 6, double period = 1) {
        return run(fmt::format(R"("c": {{"type": "probe.counter", "params": {{"count": {}, "period": {}}}}},
                                  "r": {{"type": "probe.relay", "in": {{"in": "c.out"}}, {}}},
                                  "end": {{"type": "probe.relay", "in": {{"in": "r.out"}}}})",
                               count, period, options));
    }
};

TEST_F(ErrorPolicy, SkipLosesOneMessageAndKeepsTheNode) {
    const Outcome outcome = through(R"("on_error": "skip", "params": {"fail_at": 2})");
    EXPECT_EQ(outcome.snapshot.status, Snapshot::Status::finished);
    EXPECT_THAT(outcome.values("end"), ElementsAre(0, 1, 3, 4, 5));
    EXPECT_EQ(outcome.nodes.at("r").skipped, 1);
    EXPECT_EQ(outcome.nodes.at("r").metrics.at("seen"), 5);
    EXPECT_EQ(outcome.notices(), "r: failed, and goes on with the next event: a bad token\n");
}

TEST_F(ErrorPolicy, RestartMakesANewNodeThatOverwritesNothing) {
    const Outcome outcome = through(R"("on_error": "restart", "params": {"fail_at": 2, "file": "seen.txt"})");
    EXPECT_EQ(outcome.snapshot.status, Snapshot::Status::finished);
    EXPECT_THAT(outcome.values("end"), ElementsAre(0, 1, 3, 4, 5));
    EXPECT_EQ(outcome.nodes.at("r").restarts, 1);
    EXPECT_EQ(read_file(outcome.folder / "seen.txt"), "2");
    EXPECT_EQ(read_file(outcome.folder / "r.2/seen.txt"), "3");
}

TEST_F(ErrorPolicy, RestartsBackOffWhileFailuresGoOn) {
    const Outcome outcome = through(R"("on_error": "restart", "params": {"fail_every": 1})", 2000, 0.01);
    const std::vector<double> failures = outcome.times("r");
    std::vector<int> waits_in_tenths;
    for (std::size_t index = 1; index < failures.size(); ++index) {
        waits_in_tenths.push_back(static_cast<int>(std::lround(10 * (failures[index] - failures[index - 1]))));
    }
    EXPECT_THAT(waits_in_tenths, ElementsAre(0, 1, 2, 4, 8, 16, 32, 50, 50));
    EXPECT_EQ(outcome.nodes.at("r").skipped, 2000);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator{outcome.folder}, {}), 2);
}

TEST_F(ErrorPolicy, KeepsEveryEventForTheReport) {
    EXPECT_EQ(through(R"("on_error": "skip", "params": {"fail_every": 1})", 300).snapshot.notices.size(), 300);
}

TEST_F(ErrorPolicy, DoesNotExcuseAFailureToStart) {
    const Outcome outcome = through(R"("on_error": "restart", "params": {"fails_to_start": true})");
    EXPECT_EQ(outcome.snapshot.status, Snapshot::Status::failed);
    EXPECT_EQ(outcome.notices(), "r: no such model\n");
}

TEST_F(ErrorPolicy, AFileThatAlwaysFailsSendsNothingTwiceAndEndsTheRun) {
    for (const Clock clock : {Clock::stepped, Clock::live}) {
        const Outcome outcome = run(fmt::format(R"(
            "c": {{"type": "probe.counter", "on_error": "{}", "params": {{"count": 3, "period": 0.001, "trouble": "fails"}}}},
            "r": {{"type": "probe.relay", "in": {{"in": {{"from": "c.out", "queue": 9}}}}}})",
                                                clock == Clock::live ? "skip" : "restart"),
                                    {.clock = clock});
        EXPECT_THAT(outcome.values("r"), ElementsAre(0, 1, 2));
        EXPECT_EQ(outcome.snapshot.status, Snapshot::Status::failed);
    }
}

TEST_F(ErrorPolicy, ALiveNodeComesBackWhileTheRestRuns) {
    on_call = [](wrasse::Run& running, const std::string& node, const Call& call) {
        if (node == "end" && call.kind == WRASSE_MESSAGE && running.snapshot().nodes[1].restarts >= 3)
            running.interrupt();
    };
    const Outcome outcome = run(R"("c": {"type": "probe.counter", "params": {"count": 1e6, "period": 0.003}},
        "r": {"type": "probe.relay", "on_error": "restart", "params": {"fail_every": 7}, "in": {"in": "c.out"}},
        "end": {"type": "probe.relay", "in": {"in": "r.out"}})",
                                {.clock = Clock::live});
    EXPECT_EQ(outcome.snapshot.status, Snapshot::Status::interrupted);
}

TEST_F(ErrorPolicy, OfASubgraphHoldsForTheNodesInside) {
    write_file(folder / "part.json",
               graph_of(R"("a": {"type": "probe.counter"}, "b": {"type": "probe.counter", "on_error": "skip"})"));
    const Graph graph = resolve(R"("p": {"graph": "part.json", "isolate": true, "deadline_s": 2})");
    EXPECT_EQ(graph.nodes[0].containment.on_error, OnError::restart);
    EXPECT_EQ(graph.nodes[1].containment.on_error, OnError::skip);
    EXPECT_TRUE(graph.nodes[1].containment.isolate);
    EXPECT_EQ(graph.nodes[1].containment.deadline, std::chrono::seconds{2});
}

TEST_F(ErrorPolicy, IsRefusedWhereItWouldMislead) {
    EXPECT_THAT(faults(R"("c": {"type": "probe.counter", "on_error": "retry"})"), HasSubstr("restart"));
    EXPECT_THAT(faults(R"("c": {"type": "probe.counter", "memory_mb": 100})"), HasSubstr(R"(need "isolate": true)"));
    EXPECT_THAT(
        faults(
            R"("c": {"type": "probe.counter"}, "s": {"type": "probe.supervisor", "isolate": true, "in": {"in": "c.out"}})"),
        HasSubstr("whose failure must stop the run"));
}

}  // namespace
}  // namespace wrasse::testing
