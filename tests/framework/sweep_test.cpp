#include "rig.hpp"
#include "support/processes.hpp"
#include "support/program.hpp"
#include "sweep/comparison.hpp"
#include "sweep/report.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <csignal>
#include <sstream>

namespace wrasse::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// The sweep and its graph are in study/, and the command is given beside that.
struct Sweep : ::testing::Test {
    Sweep() { write_graph(""); }

    void write_graph(std::string_view relay_params) const {
        write_file(home / "study/g.json", graph_of(fmt::format(R"("source": {{"type": "probe.counter"}},
            "relay": {{"type": "probe.relay", "in": {{"in": "source.out"}}, "params": {{{}}}}},
            "sink": {{"type": "probe.relay", "in": {{"in": "relay.out"}}}})",
                                                               relay_params)));
    }
    void write(std::string_view members) const {
        write_file(home / "study/s.json", fmt::format(R"({{"version": 1, "graph": "g.json", {}}})", members));
    }
    static std::vector<std::string> command(std::vector<std::string> options, const std::string& out = "out") {
        options.insert(options.begin(), {"sweep", "study/s.json", "--out", out, "--plugin-path", probe_folder()});
        return wrasse_command(std::move(options));
    }
    Exit call(std::vector<std::string> options = {}, const std::string& out = "out") const {
        return Program{command(std::move(options), out), home.path()}.wait();
    }
    std::string faults(std::string_view members, std::vector<std::string> options = {}) const {
        write(members);
        const Exit exit = call(std::move(options));
        EXPECT_EQ(exit.status, 2);
        EXPECT_FALSE(exists(home / "out"));
        return exit.err;
    }

    /// Of a table that has no quoted commas before it.
    std::vector<std::string> column(const std::string& name, const std::string& out = "out") const {
        std::istringstream lines{read_file(home / out / "results.csv")};
        std::vector<std::string> values;
        std::optional<std::size_t> index;
        for (std::string line; std::getline(lines, line);) {
            std::vector<std::string> cells;
            std::istringstream row{line + ','};
            for (std::string cell; std::getline(row, cell, ',');) cells.push_back(cell);
            if (index) values.push_back(cells.at(*index));
            if (!index) index = std::ranges::find(cells, name) - cells.begin();
        }
        return values;
    }

    /// The run that has said "hanging".
    pid_t await_hanging(const Program& sweep) const {
        pid_t run = 0;
        EXPECT_TRUE(eventually([&] {
            const std::vector<pid_t> children = children_of(sweep.pid());
            if (children.size() != 1) return false;
            run = children.front();
            std::string said;
            std::getline(std::ifstream{process_folder(run) / "fd/2"}, said, '\0');
            return said.find("hanging") != std::string::npos;
        }));
        return run;
    }

    TemporaryFolder home;
};

constexpr std::string_view one_waits = R"("variants": {"ends": {}, "waits": {"set": {"source.trouble": "waits"}}})";

TEST_F(Sweep, RunsEveryVariantOnEveryInputWithEverySeed) {
    write(R"("set": {"source.count": 99}, "seeds": [7, 9], // The inputs override the count.
        "grid": {"set": {"relay.copies": [1, 3]}}, "metrics": {"sink.seen": "Tokens at the end"},
        "inputs": {"short": {"set": {"source.count": 2}}, "long": {"set": {"source.count": 5}}})");
    const Exit exit = call();
    ASSERT_EQ(exit.status, 0) << exit.err;
    EXPECT_THAT(column("sink.seen"), ElementsAre("2", "6", "5", "15", "2", "6", "5", "15"));
    EXPECT_THAT(column("set.relay.copies"), ElementsAre("1", "3", "1", "3", "1", "3", "1", "3"));
    EXPECT_THAT(column("seed"), ElementsAre("7", "7", "7", "7", "9", "9", "9", "9"));
    EXPECT_THAT(read_file(home / "out" / column("folder").back() / "run.json"), HasSubstr(R"("seed": 9)"));
    // The differences are 4 and 10, and t is 12.706 with one degree of freedom.
    EXPECT_THAT(exit.out, HasSubstr("+7 ± 38"));
    EXPECT_THAT(read_file(home / "out/report.html"), AllOf(HasSubstr("+7 ± 38"), HasSubstr("Tokens at the end")));
}

TEST_F(Sweep, ComparesNamedVariantsAtEachPointOfTheGrid) {
    write(R"("variants": {"twice": {"set": {"relay.copies": 2}}, "once": {}}, "baseline": "once",
        "grid": {"set": {"source.count": [10, 300]}}, "metrics": ["sink.seen", "sink.sean"])");
    const Exit exit = call();
    EXPECT_THAT(exit.out, AllOf(HasSubstr("twice, source.count=300"), HasSubstr("+10\n"), HasSubstr("+300\n")));
    EXPECT_THAT(exit.err, HasSubstr("No run has the metric 'sink.sean'; did you mean 'sink.seen'?"));
}

TEST_F(Sweep, FindsAPathFromWhereItWasWritten) {
    write_file(home / "study/a.txt", "1");
    write_file(home / "b.txt", "2");
    write(R"("inputs": ["a.txt"], "input_parameter": "sink.file")");
    ASSERT_EQ(call({"--set", "relay.file=b.txt"}).status, 0);
    EXPECT_THAT(read_file(home / "out" / column("folder").front() / "run.json"),
                AllOf(HasSubstr(canonical(home / "study/a.txt")), HasSubstr(canonical(home / "b.txt"))));
    write(R"("input_parameter": "sink.file", "metrics": ["of_the_files_own_inputs.score"])");
    ASSERT_EQ(call({"--input", "b.txt"}, "typed").status, 0);
    EXPECT_THAT(column("input", "typed"), ElementsAre("b.txt"));
}

TEST_F(Sweep, NamesEveryFaultBeforeAnyRun) {
    EXPECT_THAT(faults(R"("seads": [1],
        "variants": {"a": {"swap": {"relay": "probe.strangr"}}, "b": {"set": {"relay.copis": 2}}},
        "grid": {"set": {"source.loss": [0, 2]}},
        "baseline": "c", "for": "soon")"),
                AllOf(HasSubstr("s.json:1:35: unknown key 'seads'; did you mean 'seeds'?"),
                      HasSubstr("s.json:2:37: unknown node type 'probe.strangr'; did you mean 'probe.stranger'?"),
                      HasSubstr("s.json:2:79: 'relay' (probe.relay) has no parameter 'copis'; did you mean 'copies'?"),
                      HasSubstr("s.json:3:26: source.loss must be a number from 0 to 1, not 2"),
                      HasSubstr("s.json:4:9: unknown variant 'c'"), HasSubstr(R"("for" must be a duration)"),
                      HasSubstr("6 faults")));
    EXPECT_THAT(faults(R"("inputs": ["no.mp4"], "input_parameter": "sink.file")"), HasSubstr("no.mp4, which does not"));
    EXPECT_THAT(faults(R"("metrics": ["sinc.seen"])"), HasSubstr("did you mean 'sink'?"));
    EXPECT_THAT(faults(R"("seeds": [1, 1])"), HasSubstr("listed twice"));
    EXPECT_THAT(faults(R"("seeds": [1])", {"--shard", "0/4"}), HasSubstr("from 1 to N"));
    EXPECT_THAT(faults(R"("seeds": {"count": 100000}, "grid": {"set": {"relay.add": [1, 2]}})"),
                HasSubstr("200000 runs, and the limits are 2000 and 100000"));
}

TEST_F(Sweep, RefusesWhatWouldMakeALabelUntrue) {
    EXPECT_THAT(faults(R"("grid": {"set": {"relay.add": [1, 2]}})", {"--set", "relay.add=3"}), HasSubstr("also given"));
    EXPECT_THAT(faults(R"("swap": {"relay": "probe.stranger"}, "grid": {"set": {"relay.copies": [1, 2]}})"),
                HasSubstr("has no parameter 'copies'"));
}

TEST_F(Sweep, NeverRunsAVehicle) {
    EXPECT_THAT(faults(R"("swap": {"relay": "probe.supervisor", "sink": "probe.actuator"})"),
                HasSubstr("can move a vehicle"));
}

TEST_F(Sweep, GoesOnPastAFailureAndShowsIt) {
    write(R"("variants": {"fails": {"set": {"relay.fail_at": 3}}, "sound": {}})");
    EXPECT_EQ(call({"--jobs", "1"}).status, 1);
    EXPECT_THAT(column("status"), ElementsAre("failed", "finished"));
    EXPECT_THAT(column("sink.seen"), ElementsAre("", "10"));
    EXPECT_THAT(column("failure").front(), HasSubstr("a bad token"));
    EXPECT_THAT(read_file(home / "out/report.html"), AllOf(HasSubstr("1 run failed"), HasSubstr("a bad token")));
    EXPECT_THAT(call().err, HasSubstr("1 run to make"));
}

TEST_F(Sweep, KillsARunAtItsTimeout) {
    write(R"("set": {"source.trouble": "hangs"}, "seeds": [1, 2], "timeout": "200ms")");
    EXPECT_EQ(call({"--jobs", "1"}).status, 1);
    EXPECT_THAT(column("failure"), AllOf(Not(IsEmpty()), Each(HasSubstr("timeout of 0.2 s"))));
}

TEST_F(Sweep, NeverCountsAnInterruptedRunAsFinished) {
    write(one_waits);
    Program sweep{command({"--jobs", "1"}), home.path()};
    kill(await_hanging(sweep), SIGINT);
    EXPECT_EQ(sweep.wait().status, 1);
    EXPECT_THAT(column("failure"), ElementsAre("", "it was interrupted"));
}

TEST_F(Sweep, LeavesNoRunBehindAndGoesOnWhereItWasStopped) {
    write(one_waits);
    for (const int signal : {SIGKILL, SIGINT, SIGTERM}) {
        Program sweep{command({"--jobs", "1"}), home.path()};
        const pid_t run = await_hanging(sweep);
        kill(sweep.pid(), signal);
        const Exit exit = sweep.wait();
        EXPECT_TRUE(eventually([&] { return is_dead(run); }));
        if (signal == SIGKILL) continue;
        EXPECT_EQ(exit.status, 1);
        EXPECT_THAT(exit.err, HasSubstr("1 finished earlier"));
        EXPECT_THAT(column("status"), ElementsAre("finished", "missing"));
    }
}

TEST_F(Sweep, MakesAgainARunWhoseFilesWereLost) {
    write(R"("seeds": [1, 2])");
    call();
    write_file(home / "out" / column("folder").front() / "metrics.json", "");
    EXPECT_THAT(call().err, HasSubstr("1 run to make"));
    EXPECT_THAT(column("sink.seen"), ElementsAre("10", "10"));
}

TEST_F(Sweep, GrowsFreelyButMixesNoOldResultsWithNew) {
    write_file(home / "study/model", "one");
    write(R"("set": {"sink.file": "model"}, "grid": {"set": {"source.count": [1, 2]}})");
    call();
    write(R"("set": {"sink.file": "model"}, "grid": {"set": {"source.count": [1, 2, 3]}})");
    EXPECT_THAT(call({"--seeds", "2"}).err, HasSubstr("2 finished earlier"));

    const auto is_refused = [&] { return call({"--seeds", "2"}).err.find("6 finished runs") != std::string::npos; };
    write_file(home / "study/model", "two");
    EXPECT_TRUE(is_refused());
    write_file(home / "study/model", "one");
    EXPECT_FALSE(is_refused());
    write_graph(R"("copies": 2)");
    EXPECT_TRUE(is_refused());
    EXPECT_EQ(call({"--update"}).status, 0);
    EXPECT_THAT(column("sink.seen"), ElementsAre("2", "4", "6"));
    EXPECT_THAT(call({}, "study").err, HasSubstr("neither empty nor a sweep's folder"));
}

TEST_F(Sweep, StopsIfItsGraphChangesMeanwhile) {
    write(one_waits);
    Program sweep{command({"--jobs", "1"}), home.path()};
    const pid_t run = await_hanging(sweep);
    write_graph(R"("copies": 2)");
    kill(run, SIGKILL);
    EXPECT_THAT(sweep.wait().err, HasSubstr("g.json or a graph within it has changed"));
}

TEST_F(Sweep, GivesTheSameResultsInShardsUnderGnuParallel) {
    write(R"("set": {"source.loss": 0.5, "source.count": 999}, "seeds": {"first": 1, "count": 4},
        "grid": {"set": {"relay.copies": [1, 2]}})");
    ASSERT_EQ(call().status, 0);
    const auto in_parallel = [&](const std::string& out, const std::string& shard) {
        std::vector<std::string> words = command({"--shard", shard}, out);
        words.insert(words.begin(), {"env", "PARALLEL_HOME=.", "parallel", "--quote", "--jobs", "3"});
        words.insert(words.end(), {":::", "1", "2", "3"});
        const Exit exit = Program{words, home.path()}.wait();
        EXPECT_EQ(exit.status, 0) << exit.err;
    };
    const auto merge = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"sweep", "--merge"});
        return run_wrasse(std::move(words), home.path());
    };
    in_parallel("together", "{}/3");
    EXPECT_EQ(merge({"together"}).status, 0);
    EXPECT_EQ(column("sink.seen", "together"), column("sink.seen"));
    in_parallel("rivals", "1/1{=$_=''=}");
    EXPECT_EQ(merge({"rivals"}).status, 0);

    in_parallel("apart{}", "{}/3");
    EXPECT_THAT(merge({"apart1", "apart3", "--out", "all"}).out, HasSubstr("3 not yet made"));
    EXPECT_EQ(merge({"all", "apart2"}).status, 0);
    EXPECT_EQ(column("sink.seen", "all"), column("sink.seen"));

    call({"--shard", "1/8", "--set", "source.period=2"}, "other");
    EXPECT_THAT(merge({"all", "other"}).err, HasSubstr("different sweeps"));
}

TEST_F(Sweep, KeepsUsersTextAsText) {
    write(R"("description": "<script>", "variants": {"=1+1": {}, "../<script>": {"description": "<script>"}},
        "metrics": {"sink.seen": "<script>"}, "inputs": {"@<script>": {}}, "grid": {"set": {"relay.fail_at": [-1]}})");
    ASSERT_EQ(call().status, 0);
    EXPECT_THAT(read_file(home / "out/results.csv"), HasSubstr(R"("'=1+1, relay.fail_at=-1",-1,'=1+1,'@<script>,0,)"));
    EXPECT_THAT(read_file(home / "out/report.html"), Not(HasSubstr("<script>")));
}

TEST(SweepCompletion, OffersTheShippedSweeps) {
    EXPECT_EQ(run_wrasse({"complete", "sweep", "summ"}).out, "summaries\n");
    EXPECT_EQ(run_wrasse({"complete", "sweep", "--sh"}).out, "--shard\n");
}

TEST(Estimate, HasStudentsInterval) {
    // Student's own data: the extra hours of sleep from the second drug. The interval is 0.7001 to 2.4599.
    const sweep::Estimate sleep{{1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, NAN, 4.6, 1.4}};
    EXPECT_NEAR(sleep.mean - sleep.margin, 0.7001, 1e-4);
    EXPECT_EQ(sleep.text(true), "+1.58 ± 0.88");
    EXPECT_EQ(sweep::Estimate({0.1, 0.1, 0.1}).text(), "0.1 ± 0");
    EXPECT_FALSE(sweep::Estimate({5}).excludes_zero());
}

TEST(SweepPlan, WithANumberThatIsNotWholeIsRefused) {
    const TemporaryFolder folder;
    std::string text = sweep::write_plan({.variants = {{"a"}}, .inputs = {""}, .seeds = {1234}, .conditions = {"a"}});
    write_file(folder / "plan.json", text);
    EXPECT_EQ(sweep::read_plan(folder / "plan.json").seeds.at(0), 1234);
    write_file(folder / "plan.json", text.replace(text.find("1234"), 4, "1e30"));
    EXPECT_THROW(sweep::read_plan(folder / "plan.json"), std::runtime_error);
}

/// Of two variants on one input, whose runs take turns. A NaN is a failure.
sweep::Results results_of(const std::vector<double>& values) {
    sweep::Results results{{.variants = {{"a"}, {"b"}}, .inputs = {""}, .metrics = {{"m"}}, .conditions = {"a", "b"}}};
    results.plan.seeds.resize(values.size() / 2);
    results.outcomes.resize(results.plan.size(), {launch::Status::failed});
    for (std::size_t index = 0; index < results.plan.size(); ++index) {
        if (!std::isnan(values[index]))
            results.outcomes[index] = {launch::Status::finished, "", "", {{"m", values[index]}}};
    }
    return results;
}

TEST(Comparison, PairsOnlyRunsOfTheSameSeed) {
    const auto rows = sweep::compare(results_of({100, 101, NAN, 250, 300, 302, 400, NAN})).at(0).comparisons.at(0).rows;
    EXPECT_THAT(rows.at(1).own.values, ElementsAre(101, 250, 302));
    EXPECT_THAT(rows.at(1).difference.values, ElementsAre(1, 2));
}

RC_GTEST_PROP(SweepReport, DrawsNumbersOfAnySize, (const std::vector<std::int8_t>& figures, std::int8_t offset)) {
    const double unit = std::pow(10.0, *rc::gen::inRange(-320, 280));
    const double level = offset * std::pow(10.0, *rc::gen::inRange(0, 20));
    std::vector<double> values;
    values.reserve(figures.size());
    for (const std::int8_t figure : figures) values.push_back((level + figure) * unit);
    const sweep::Results results = results_of(values);
    RC_ASSERT(sweep::write_report(results, sweep::compare(results)).find("nan%") == std::string::npos);
}

}  // namespace
}  // namespace wrasse::testing
