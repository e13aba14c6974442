#include "random_graph.hpp"
#include "replay/reenactment.hpp"
#include "running.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace wrasse::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::HasSubstr;
using End = replay::Verdict::End;

replay::Verdict reenact(const fs::path& place) {
    const TemporaryFolder out;
    const replay::Recording recording{place};
    replay::Staging staging{recording, {probe_folder()}, out.path()};
    replay::Reenactment reenactment{recording, staging, staging.graph(), {.folder = out.path()}};
    reenactment.execute();
    return reenactment.verdict();
}

std::uint64_t messages_computed(const Outcome& outcome) {
    std::uint64_t sent = 0;
    for (const auto& [path, node] : outcome.nodes) sent += node.node->is_source() ? 0 : node.outputs[0].sent;
    return sent;
}

TEST(Reenactment, RepeatsAnyGraphOnEitherClock) {
    std::uint64_t compared = 0;
    EXPECT_TRUE(rc::check([&] {
        const std::string nodes = random_nodes();
        RC_LOG() << nodes;
        const Clock clock = any_of({Clock::stepped, Clock::stepped, Clock::live});
        Rig rig;
        rig.keeps_calls = false;
        const Outcome outcome =
            rig.run(nodes, {.seed = 3, .duration = clock == Clock::live ? 120ms : 1s, .clock = clock, .records = true});
        const replay::Verdict verdict = reenact(outcome.folder);
        RC_ASSERT(verdict.difference == "");
        RC_ASSERT(verdict.end == End::whole);
        RC_ASSERT(verdict.messages == messages_computed(outcome));
        compared += verdict.messages;
    }));
    EXPECT_GT(compared, 2'000);
}

TEST(Reenactment, RepeatsALiveRunsDropsTimersIdleWorkAndRestarts) {
    Rig rig;
    rig.on_call = [](wrasse::Run& running, const std::string& node, const Call&) {
        if (node != "m") return;
        std::this_thread::sleep_for(1ms);
        const Snapshot now = running.snapshot();
        const NodeStatistics& mixer = now.nodes[*running.graph().find("m")];
        if (mixer.dropped() > 20 && now.nodes[*running.graph().find("idler")].idle_slices > 20 &&
            now.nodes[*running.graph().find("r")].restarts > 1) {
            running.interrupt();
        }
    };
    const Outcome outcome = rig.run(R"(
        "c": {"type": "probe.counter", "params": {"count": 1e9, "period": 0.0005, "bytes": 5000}},
        "r": {"type": "probe.relay", "on_error": "restart", "params": {"fail_every": 50}, "in": {"in": "c.out"}},
        "m": {"type": "probe.mixer", "params": {"period": 0.003}, "in": {"a": "c.out", "latest": "r.out"}},
        "idler": {"type": "probe.controller", "params": {"slices": 2}, "in": {"a": "m.out"}})",
                                    {.clock = Clock::live, .records = true});
    const replay::Verdict verdict = reenact(outcome.folder);
    EXPECT_EQ(verdict.difference, "");
    EXPECT_EQ(verdict.messages, messages_computed(outcome));
}

TEST(Reenactment, GoesAsFarAsARecordingThatIsCutAtAnyByte) {
    Rig rig;
    const Outcome outcome = rig.run(R"("c": {"type": "probe.counter", "params": {"count": 60, "bytes": 1e6}},
                                       "m": {"type": "probe.mixer", "in": {"a": "c.out"}})",
                                    {.records = true});
    const std::string whole = read_file(outcome.folder / recording_file);
    std::uint64_t reached = 0;
    for (std::size_t size = 0; size < whole.size(); size += whole.size() / 23) {
        write_file(rig.folder / "cut.mcap", whole.substr(0, size));
        try {
            const replay::Verdict verdict = reenact(rig.folder / "cut.mcap");
            EXPECT_EQ(verdict.difference, "");
            EXPECT_GE(verdict.messages, std::exchange(reached, verdict.messages));
        } catch (const WrongCall&) {
            EXPECT_EQ(reached, 0);
        }
    }
    EXPECT_EQ(reached, 61);
}

TEST(Reenactment, PlaysTheReadersOfANodeThatIsNotRecorded) {
    Rig rig;
    const Outcome outcome = rig.run(R"("c": {"type": "probe.counter", "record": false},
                                       "r": {"type": "probe.relay", "in": {"in": "c.out"}},
                                       "end": {"type": "probe.relay", "in": {"in": "r.out"}})",
                                    {.records = true});
    EXPECT_EQ(outcome.snapshot.recording.value().messages, 20);
    EXPECT_EQ(reenact(outcome.folder).messages, 10);
}

/// A live run with a parameter's change, a swap and a restart. Every later release must open it.
TEST(Reenactment, OpensARecordingOfVersionOne) {
    const replay::Verdict verdict = reenact(source_folder() / "tests/framework/version-1.mcap");
    EXPECT_EQ(verdict.difference, "");
    EXPECT_EQ(verdict.end, End::whole);
    EXPECT_EQ(verdict.messages, 37);
}

struct Replay : ::testing::Test, Running {
    void record(std::string_view nodes) const {
        write_file(home / "g.json", graph_of(nodes));
        ASSERT_EQ(call({"run", "g.json", "--record", "--out", "out"}).status, 0);
    }
};

TEST_F(Replay, NamesTheFirstMessageThatDiffers) {
    record(
        R"("c": {"type": "probe.counter"}, "s": {"type": "probe.stranger", "params": {"wavers": true}, "in": {"in": "c.out"}})");
    const Exit replayed = call({"replay", "out"});
    EXPECT_EQ(replayed.status, 1);
    EXPECT_THAT(replayed.out, HasSubstr("In process() at 3.000000 s, message 3 of s.out differs: value was "));
}

TEST_F(Replay, NamesARebuiltPluginAsTheLikelyCause) {
    write_file(home / "g.json",
               graph_of(R"("c": {"type": "probe.counter"}, "e": {"type": "probe.edition", "in": {"in": "c.out"}})"));
    call({"run", "g.json", "--record", "--out", "out", "--plugin-path", probe_folder("first_edition")});
    EXPECT_THAT(
        call({"replay", "out", "--plugin-path", probe_folder("second_edition")}).out,
        AllOf(HasSubstr("value was 1 and is 2"), HasSubstr("second_edition.so is not the build that was recorded")));
    EXPECT_THAT(call({"replay", "out"}).out, HasSubstr("identical")) << "with the build that was kept";
}

TEST_F(Replay, GivesANodeItsFileAsItWasAndOverwritesNothing) {
    write_file(home / "number", "40");
    record(
        R"("c": {"type": "probe.counter"}, "s": {"type": "probe.stranger", "params": {"reads": "number"}, "in": {"in": "c.out"}})");
    write_file(home / "number", "77");
    EXPECT_THAT(call({"replay", "out"}).out, HasSubstr("identical"));
    EXPECT_EQ(read_file(home / "number"), "77");
}

TEST_F(Replay, ShowsWhatAChangeWouldHaveCommandedAndStartsNoDriver) {
    launch(R"("c": {"type": "probe.counter", "params": {"count": 1e9, "period": 0.01}},
              "m": {"type": "probe.mixer", "params": {"slices": 2}, "in": {"a": "c.out"}},
              "r": {"type": "probe.relay", "in": {"in": {"from": "c.out", "policy": "wait"}}},
              "s": {"type": "probe.supervisor", "in": {"in": "r.out"}},
              "a": {"type": "probe.actuator", "params": {"file": "moved"}, "in": {"in": "s.out"}})");
    await_more_calls("s");
    ctl({"arm"});
    await_more_calls("a");
    ctl({"stop"});
    EXPECT_TRUE(fs::exists(home / "out/moved"));

    EXPECT_THAT(call({"replay", "out", "--out", "same"}).out, HasSubstr("identical"));
    const Exit changed = call({"replay", "out", "--out", "changed", "--set", "r.add=100"});
    EXPECT_EQ(changed.status, 0) << changed.err;
    EXPECT_THAT(changed.out, AllOf(HasSubstr("r.out: "), HasSubstr("s.out: "), HasSubstr("value by up to 10"),
                                   ::testing::Not(HasSubstr("m.out"))));
    EXPECT_THAT(read_file(home / "changed/comparison.csv"), HasSubstr("0.000000,r.out,value,0,100\n"));
    EXPECT_FALSE(fs::exists(home / "same/moved") || fs::exists(home / "changed/moved"));
    EXPECT_THAT(call({"replay", "out", "--set", "c.count=3"}).err, HasSubstr("'c' cannot be changed in a replay"));
}

TEST_F(Replay, OpensWhatAKilledRunLeft) {
    launch(R"("c": {"type": "probe.counter", "params": {"count": 1e9, "period": 0.01}},
              "r": {"type": "probe.relay", "params": {"file": "seen"}, "in": {"in": "c.out"}})",
           {"--record"});
    const std::uint64_t bytes =
        await([](const auto& status) { return status["recording"]["messages"] > 40; })["recording"]["bytes"];
    await([&](const auto& status) { return status["recording"]["bytes"] > bytes; });
    kill(program->pid(), SIGKILL);
    program->wait();
    const Exit replayed = call({"replay", "out", "--out", "again"});
    EXPECT_EQ(replayed.status, 0);
    EXPECT_THAT(replayed.out, AllOf(HasSubstr("identical"), HasSubstr("cut off")));
    EXPECT_GE(std::stoi(read_file(home / "again/seen")), 5);
}

TEST_F(Replay, TheMissionOutlivesARecordingThatCannotGrow) {
    write_file(home / "g.json", graph_of(R"("c": {"type": "probe.counter", "params": {"count": 50000}},
        "m": {"type": "probe.mixer", "in": {"a": "c.out"}}, "r": {"type": "probe.relay", "in": {"in": "m.out"}})"));
    std::vector<std::string> words = with_probes({"run", "g.json", "--record", "--out", "out"});
    words.insert(words.begin(), {"prlimit", "--fsize=1000000"});
    const Exit ran = Program{words, home.path()}.wait();
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.err, HasSubstr("THE RECORDING HAS STOPPED"));
    EXPECT_THAT(ran.out, AllOf(HasSubstr("seen 50001"), HasSubstr("and dropped")));
    EXPECT_THAT(call({"replay", "out"}).out, AllOf(HasSubstr("identical"), HasSubstr("cut off")));
}

TEST_F(Replay, SaysWhatIsWrongWithOtherFiles) {
    write_file(home / "notes.mcap", "not a recording");
    for (const auto& [place, cause] :
         {std::pair{".", "`wrasse run --record` makes one"}, {"notes.mcap", "notes.mcap"}}) {
        const Exit refused = call({"replay", place});
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.err, HasSubstr(cause));
    }
}

TEST_F(Replay, ATraceHasASliceForEachCall) {
    write_file(home / "g.json",
               graph_of(R"("c": {"type": "probe.counter"}, "r": {"type": "probe.relay", "in": {"in": "c.out"}})"));
    call({"run", "g.json", "--trace", "--out", "out"});
    std::map<std::string, int> slices;
    for (const auto& event : nlohmann::json::parse(read_file(home / "out/trace.json"))) {
        if (event["ph"] == "X" && event["tid"] == 2 && event["dur"] >= 0) ++slices[event["name"]];
    }
    EXPECT_EQ(slices, (std::map<std::string, int>{{"start", 1}, {"process", 10}, {"stop", 1}}));
}

}  // namespace
}  // namespace wrasse::testing
