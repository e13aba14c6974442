#include "rig.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include <csignal>

namespace wrasse::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct Command : ::testing::Test {
    Command() {
        write_file(folder / "g.json", graph_of(R"(
            "c": {"type": "probe.counter", "params": {"count": 5}},
            "r": {"type": "probe.relay", "params": {"file": "seen.txt"}, "in": {"in": "c.out"}})"));
    }

    static std::vector<std::string> words(std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--plugin-path", probe_folder()});
        return wrasse_command(std::move(arguments));
    }
    Exit wrasse(std::vector<std::string> arguments) const {
        return Program{words(std::move(arguments)), folder.path()}.wait();
    }
    Json read_json(const fs::path& file) const { return Json::parse(read_file(folder / file)); }

    /// Signals a run once its source has said that it is stuck.
    Exit signalled(int signal, const std::string& trouble) const {
        Program run{
            words({"run", "g.json", "--out", "out", "--set", "c.pace=blocking", "--set", "c.trouble=" + trouble}),
            folder.path()};
        run.await("hanging");
        kill(run.pid(), signal);
        return run.wait();
    }

    TemporaryFolder folder;
};

TEST_F(Command, RunWritesItsRecordAndMetrics) {
    const Exit exit = wrasse({"run", "g.json", "--out", "out", "--seed", "010", "--set", "r.add=2"});
    ASSERT_EQ(exit.status, 0) << exit.err;
    EXPECT_THAT(exit.out, AllOf(HasSubstr("Finished 4.0 s of graph time"), HasSubstr("Results: out")));
    EXPECT_EQ(read_json("out/metrics.json"), (Json{{"r.seen", 5}, {"r.disorder", 0}}));

    const Json record = read_json("out/run.json");
    const Json& relay = record["nodes"]["r"];
    EXPECT_EQ(record["status"], "finished");
    EXPECT_EQ(record["seed"], 10);
    EXPECT_EQ(relay["params"]["add"], 2);
    EXPECT_EQ(relay["in"]["in"]["received"], 5);
    EXPECT_EQ(relay["in"]["in"]["dropped"], 0);
    EXPECT_GT(relay["latency_ms"]["max"], 0);
    const std::string plugin = relay["plugin"];
    EXPECT_EQ(record["plugins"][plugin]["sha256"], Program({"sha256sum", plugin}).wait().out.substr(0, 64));
}

TEST_F(Command, RunNeverOverwritesAnEarlierRun) {
    for (int run = 0; run < 2; ++run) ASSERT_EQ(wrasse({"run", "g.json"}).status, 0);
    ASSERT_EQ(std::distance(fs::directory_iterator{folder / "runs"}, {}), 2);

    const fs::path earlier = *fs::directory_iterator{folder / "runs"};
    const Exit exit = wrasse({"run", "g.json", "--out", earlier, "--set", "c.count=9"});
    EXPECT_EQ(exit.status, 2);
    EXPECT_THAT(exit.err, HasSubstr("is not empty"));
    EXPECT_EQ(read_file(earlier / "seen.txt"), "5");
}

TEST_F(Command, AFailureExitsOneWithItsOutputsFlushed) {
    const Exit exit = wrasse({"run", "g.json", "--out", "out", "--set", "c.trouble=fails"});
    EXPECT_EQ(exit.status, 1);
    EXPECT_EQ(exit.err, "error: c: the cable is cut\n");
    EXPECT_EQ(read_file(folder / "out/seen.txt"), "5");
    EXPECT_EQ(read_json("out/run.json")["nodes"]["c"]["failure"], "the cable is cut");
}

TEST_F(Command, ARunThatCannotStartLeavesNoFolder) {
    const Exit exit = wrasse({"run", "g.json", "--set", "c.trouble=fails_to_start"});
    EXPECT_EQ(exit.status, 1);
    EXPECT_EQ(exit.err, "error: c: no such camera\n");
    EXPECT_TRUE(fs::is_empty(folder / "runs"));
}

TEST_F(Command, AWrongCallExitsTwoBeforeAnythingRuns) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"run"}, "graph is required"},
        {{"rnu", "g.json"}, "did you mean 'run'?"},
        {{"run", "explore-vido"}, "did you mean 'explore-video'?"},
        {{"run", "g.json", "--for", "soon"}, "such as 500ms, 90s"},
        {{"run", "g.json", "--seed", "-1"}, "expected a whole number"},
        {{"run", "g.json", "--threads", "0"}, "--threads"},
        {{"run", "g.json", "--clock", "fast"}, "--clock"},
        {{"run", "g.json", "--set", "c.cont=1", "--swap", "r=nothing"}, "2 faults"},
        {{"check", "g.json", "--set", "c"}, "expected NODE.PARAM=VALUE"},
        {{"nodes", "probe.relya"}, "did you mean 'probe.relay'?"}};
    for (const auto& [arguments, cause] : cases) {
        const Exit exit = wrasse(arguments);
        EXPECT_EQ(exit.status, 2) << cause;
        EXPECT_THAT(exit.err, HasSubstr(cause));
    }
    EXPECT_FALSE(fs::exists(folder / "runs"));
}

TEST_F(Command, ForTakesTheUsualUnits) {
    for (const auto& [duration, seen] : {std::pair{"2500ms", "3"}, {"90s", "90"}, {"1.5 min", "90"}, {"7", "7"}}) {
        ASSERT_EQ(wrasse({"run", "g.json", "--set", "c.count=1000", "--for", duration, "--out", duration}).status, 0);
        EXPECT_EQ(read_file(folder / duration / "seen.txt"), seen);
    }
}

TEST_F(Command, EachStopSignalFlushesEveryOutput) {
    for (const int signal : {SIGINT, SIGTERM}) {
        fs::remove_all(folder / "out");
        EXPECT_EQ(signalled(signal, "waits").status, 0);
        EXPECT_EQ(read_file(folder / "out/seen.txt"), "5");
        EXPECT_EQ(read_json("out/run.json")["status"], "interrupted");
    }
}

TEST_F(Command, CtrlCEndsARunWhoseSourceNeverAnswers) {
    const Exit exit = signalled(SIGINT, "hangs");
    EXPECT_EQ(exit.status, 0);
    EXPECT_THAT(exit.err, HasSubstr("c: it does not answer"));
    EXPECT_EQ(read_file(folder / "out/seen.txt"), "5");
}

TEST_F(Command, CtrlCEndsARunThatIsStuckInItsStart) {
    EXPECT_EQ(signalled(SIGINT, "hangs_in_start").status, 0);
    EXPECT_FALSE(fs::exists(folder / "out"));
}

TEST_F(Command, MemoryStaysFlatWhenAMatchedInputLosesATenth) {
    write_file(folder / "lossy.json", graph_of(R"(
        "l": {"type": "probe.counter", "params": {"bytes": 20000}},
        "r": {"type": "probe.counter", "params": {"loss": 0.1}},
        "m": {"type": "probe.mixer", "in": {"left": "l.out", "right": "r.out"}})"));
    const auto peak_kilobytes = [&](const std::string& count) {
        auto command = words({"run", "lossy.json", "--set", "l.count=" + count, "--set", "r.count=" + count});
        command.insert(command.begin(), {"env", "ASAN_OPTIONS=quarantine_size_mb=0"});
        const Exit exit = Program{command, folder.path()}.wait();
        EXPECT_THAT(exit.out, HasSubstr("messages dropped"));
        return exit.peak_kilobytes;
    };
    // Keeping the unmatched messages would take 36 MB more.
    EXPECT_LT(peak_kilobytes("20000"), peak_kilobytes("2000") + 8000);
}

TEST_F(Command, FindsPluginsThroughTheEnvironment) {
    auto command = wrasse_command({"check", "g.json"});
    command.insert(command.begin(), {"env", "WRASSE_PLUGIN_PATH=:" + probe_folder().string()});
    EXPECT_EQ(Program(command, folder.path()).wait().out, "g.json: no faults in its 2 nodes\n");
}

TEST_F(Command, NodesDescribesATypeFromItsDeclaration) {
    EXPECT_THAT(wrasse({"nodes"}).out, ::testing::ContainsRegex("probe.relay +Passes tokens on"));
    EXPECT_THAT(wrasse({"nodes", "probe.options"}).out,
                AllOf(HasSubstr("speed (wrasse_msgs/Speed, optional)"), HasSubstr("name (text; required)"),
                      HasSubstr("gain (a number above 0; default 1.5)\n      A real")));
    EXPECT_THAT(wrasse({"nodes", "probe_msgs/Token"}).out, HasSubstr("uint64 value\nuint32 hops\nuint8[] payload"));
}

TEST_F(Command, DrawsInBothNotations) {
    EXPECT_THAT(wrasse({"draw", "g.json"}).out,
                AllOf(HasSubstr(R"(n0 [label="c\nprobe.counter"])"), HasSubstr(R"(n0 -> n1 [label="out → in"])")));
    EXPECT_THAT(wrasse({"draw", "g.json", "--format", "mermaid"}).out,
                AllOf(HasSubstr(R"(n0 -- "out → in" --> n1)"), Not(HasSubstr("digraph"))));
}

TEST_F(Command, TheSchemaAcceptsAGoodGraphAndRefusesWrongOnes) {
    using Adapter = valijson::adapters::NlohmannJsonAdapter;
    const Json printed = Json::parse(wrasse({"schema"}).out);
    valijson::Schema schema;
    valijson::SchemaParser{}.populateSchema(Adapter{printed}, schema);
    const auto accepts = [&](const Json& graph) {
        return valijson::Validator{}.validate(schema, Adapter{graph}, nullptr);
    };
    EXPECT_TRUE(accepts(read_json("g.json")));
    for (const char* wrong : {R"("c": {"type": "probe.countr"})", R"("r": {"type": "probe.relay"})",
                              R"("c": {"type": "probe.counter", "params": {"loss": 2}})",
                              R"("c": {"type": "probe.counter", "params": {"pace": "slow"}})",
                              R"("c": {"type": "probe.counter", "params": {"cuont": 1}})"}) {
        EXPECT_FALSE(accepts(Json::parse(graph_of(wrong)))) << wrong;
    }
}

}  // namespace
}  // namespace wrasse::testing
