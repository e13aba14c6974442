#include "rig.hpp"

#include <gmock/gmock.h>

namespace wrasse::testing {
namespace {

using hosting::Setting;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string counter = R"("c": {"type": "probe.counter"})";
const std::string options = R"("o": {"type": "probe.options", "params": {"name": "x"}})";

struct GraphFile : ::testing::Test, Rig {
    GraphFile() {
        write_file(folder / "parts/pair.json", R"({
            "version": 1, "inputs": {"in": "Tokens"}, "outputs": {"out": "second.out"},
            "nodes": {"first":  {"type": "probe.relay", "in": {"in": "inputs.in"}, "params": {"file": "a.txt"}},
                      "second": {"type": "probe.relay", "in": {"in": "first.out"}}}})");
    }

    static Setting param(const Graph& graph, const std::string& path, std::string_view name) {
        const GraphNode& node = *std::ranges::find(graph.nodes, path, &GraphNode::path);
        return node.params.at(hosting::index_of(hosting::params(node.declared()), name).value());
    }

    const std::string with_pair = counter + R"(, "p": {"graph": "parts/pair.json", "in": {"in": "c.out"}})";
};

TEST_F(GraphFile, ListsEveryFaultWithItsPlaceAndTheNearestName) {
    EXPECT_EQ(faults(R"(
"c": {"type": "probe.counter", "params": {"cuont": 3, "loss": 2}},
"r": {"type": "probe.rely", "in": {"in": "c.out"}},
"s": {"type": "probe.relay", "in": {"in": "c.ot"}},
"t": {"type": "probe.relay"},
"o": {"type": "probe.options", "in": {"speed": "c.out"}, "params": {"name": "x"}})"),
              R"(graph.json:2:43: 'c' (probe.counter) has no parameter 'cuont'; did you mean 'count'?
graph.json:2:55: c.loss must be a number from 0 to 1, not 2
graph.json:3:7: unknown node type 'probe.rely'; did you mean 'probe.relay'?
graph.json:4:37: 'c' (probe.counter) has no output 'ot'; did you mean 'out'?
graph.json:5:1: the input 'in' of 't' is not connected; add "in": {"in": "NODE.OUTPUT"}
graph.json:6:39: o.speed takes wrasse_msgs/Speed, but c.out sends probe_msgs/Token)");
}

TEST_F(GraphFile, NamesTheCauseOfAWrongFile) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "bad JSON"},
        {"[]", "expected an object"},
        {"{\"version\": 1,\n \"nodes\": {},\n}", "graph.json:2:13: bad JSON: remove the comma"},
        {R"({"version": 1, "nodes": {"a": )", "bad JSON"},
        {R"({"version": 1, "nodes": {}})", "has no \"nodes\""},
        {R"({"version": 2, "nodes": {}})", "is of version 2, and this Wrasse reads version 1"},
        {R"({"nodes": {)" + counter + "}}", "needs \"version\": 1"},
        {R"({"version": 1, "Nodes": {}})", "unknown key 'Nodes'; did you mean 'nodes'?"},
        {graph_of(counter + ",\n" + counter), "graph.json:2:1: duplicate key 'c', first on line 1"},
        {std::string{"\xff\xfe{\0}\0", 6}, "save the graph as UTF-8"},
        {std::string(100'000, '['), "nested more than 16 deep"},
        {std::string(9 << 20, ' '), "8 MB at most"}};
    for (const auto& [text, cause] : cases) EXPECT_THAT(faults_of_file(text), HasSubstr(cause)) << text.substr(0, 80);
}

TEST_F(GraphFile, NamesTheCauseOfAWrongNodeOrEdge) {
    const auto relay = [](const std::string& input) {
        return counter + R"(, "r": {"type": "probe.relay", "in": {"in": )" + input + "}}";
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("a b": {"type": "probe.counter"})", "may have only letters"},
        {R"("a": {})", R"(needs either a "type" or a "graph")"},
        {R"("a": {"type": "parts/pair.json"})", R"(with "graph", not "type")"},
        {R"("a": {"graph": "absent.json"})", "cannot read the graph absent.json: No such file"},
        {R"("a": {"graph": "graph.json"})", "graph.json includes itself"},
        {R"("o": {"type": "probe.options"})", "'o' needs its parameter 'name'"},
        {R"("o": {"type": "probe.options", "params": {"name": "x", "low": 7}})", "'o': low is above high"},
        {R"("o": {"type": "probe.options", "params": {"name": null}})", "o.name must be text"},
        {R"("o": {"type": "probe.options", "params": {"name": "x", "low": 1.5}})", "a whole number from 0 to 9"},
        {R"("o": {"type": "probe.options", "params": {"name": "x", "colour": "blue"}})", "one of red, green"},
        {relay(R"("cc.out")"), "unknown node 'cc'; did you mean 'c'?"},
        {relay(R"("c")"), R"(as "NODE.OUTPUT")"},
        {relay(R"("r.out")"), "a cycle runs through r;"},
        {relay(R"({"from": "c.out", "queue": 0})"), "from 1 to 100000"},
        {relay(R"({"from": "c.out", "policy": "drop"})"), "one of drop_oldest, drop_newest, wait"},
        {relay(R"({"from": "c.out", "delay_s": 1})"), R"(needs "feedback": true)"},
        {relay(R"({"from": "c.out", "max_age_s": 1})"), "no latest-value input"},
        {relay(R"({"from": "r.out", "feedback": true, "policy": "wait"})"), "could lock the loop"},
        {R"("p": {"graph": "parts/pair.json"})", "it reads p.in, which nothing feeds"},
        {counter + R"(, "p": {"graph": "parts/pair.json", "in": {"on": "c.out"}})", "has no input 'on'"}};
    for (const auto& [nodes, cause] : cases) EXPECT_THAT(faults(nodes), HasSubstr(cause)) << nodes;
}

TEST_F(GraphFile, AllowsACycleOnlyThroughFeedback) {
    const auto loop = [](const std::string& edge) {
        return R"("x": {"type": "probe.relay", "in": {"in": )" + edge +
               R"(}}, "y": {"type": "probe.relay", "in": {"in": "x.out"}})";
    };
    EXPECT_THAT(faults(loop(R"("y.out")")), HasSubstr("a cycle runs through x, y"));
    EXPECT_EQ(faults(loop(R"({"from": "y.out", "feedback": true})")), "");
}

TEST_F(GraphFile, ReadsCommentsAByteOrderMarkAndWindowsLines) {
    EXPECT_EQ(faults_of_file("\xef\xbb\xbf// A title\r\n" + graph_of("\r\n/* one */ " + counter + " // node\r\n")), "");
}

TEST_F(GraphFile, ExpandsSubgraphsAndOrdersSendersFirst) {
    const Graph graph = resolve(R"("last": {"type": "probe.relay", "in": {"in": "p.out"}}, )" + with_pair);
    std::vector<std::string> paths;
    std::ranges::transform(graph.nodes, std::back_inserter(paths), &GraphNode::path);
    EXPECT_THAT(paths, ElementsAre("c", "p/first", "p/second", "last"));
    EXPECT_EQ(graph.sender(*graph.nodes[1].inputs[0]), "c.out");
    EXPECT_EQ(graph.sender(*graph.nodes[3].inputs[0]), "p/second.out");
}

TEST_F(GraphFile, TakesAPathRelativeToWhereItWasWritten) {
    const std::filesystem::path here = std::filesystem::current_path();
    const Graph graph = resolve(with_pair + ", " + options, {.sets = {"second.file=b.txt", "o.file=rtsp://host/a"}});
    EXPECT_EQ(param(graph, "p/first", "file"), Setting{(canonical(folder.path()) / "parts/a.txt").string()});
    EXPECT_EQ(param(graph, "p/second", "file"), Setting{(here / "b.txt").string()});
    EXPECT_EQ(param(graph, "o", "file"), Setting{"rtsp://host/a"});
}

TEST_F(GraphFile, SetReadsAValueAsItsParametersKind) {
    const Graph graph = resolve(
        options, {.sets = {"o.name=007", "o.flag=True", "o.low=2.0", "o.gain=3", "o.list=[4, 5.5]", "o.colour=green"}});
    EXPECT_EQ(param(graph, "o", "name"), Setting{"007"});
    EXPECT_EQ(param(graph, "o", "flag"), Setting{true});
    EXPECT_EQ(param(graph, "o", "low"), Setting{std::int64_t{2}});
    EXPECT_EQ(param(graph, "o", "gain"), Setting{3.0});
    EXPECT_EQ(param(graph, "o", "list"), (Setting{std::vector{4, 5.5}}));
    for (const std::string wrong : {"o.gain=nan", "o.gain=inf", "o.gain=0", "o.gain=1,5", "o.gain=", "o.list=[-1]"}) {
        EXPECT_THAT(faults(options, {.sets = {wrong}}), AllOf(HasSubstr("--set " + wrong), HasSubstr("must be")));
    }
}

TEST_F(GraphFile, ReachesANodeByItsPathOrItsUniqueName) {
    const std::string two = with_pair + R"(, "q": {"graph": "parts/pair.json", "in": {"in": "c.out"},
                                                  "params": {"first.add": 4, "second.add": 5}})";
    EXPECT_EQ(param(resolve(with_pair, {.sets = {"first.add=3"}}), "p/first", "add"), Setting{std::int64_t{3}});
    EXPECT_THAT(faults(two, {.sets = {"first.add=3"}}), HasSubstr("could be p/first or q/first"));
    const Graph graph = resolve(two, {.sets = {"q/first.add=3"}});
    EXPECT_EQ(param(graph, "p/first", "add"), Setting{std::int64_t{0}});
    EXPECT_EQ(param(graph, "q/first", "add"), Setting{std::int64_t{3}});
    EXPECT_EQ(param(graph, "q/second", "add"), Setting{std::int64_t{5}});
}

TEST_F(GraphFile, SwapKeepsWhatFitsAndSaysWhatDoesNot) {
    plugins.push_back(probe_folder("plain"));
    const Graph graph = resolve(with_pair, {.swaps = {"first=plain.doubler"}});
    EXPECT_EQ(graph.nodes[1].type.name, "plain.doubler");
    EXPECT_THAT(graph.notes, ElementsAre(HasSubstr("has no parameter 'file', so the swap leaves it out")));
    EXPECT_THAT(faults(with_pair, {.sets = {"first.add=1"}, .swaps = {"first=plain.doubler"}}),
                HasSubstr("has no parameter 'add'"));
    EXPECT_EQ(resolve(with_pair, {.swaps = {"second=" + (folder / "parts/pair.json").string()}}).nodes.back().path,
              "p/second/second");
}

TEST_F(GraphFile, RefusesSubgraphsThatMultiplyPastTheLimit) {
    write_file(folder / "0.json", graph_of(counter));
    for (int level = 1; level <= 15; ++level) {
        write_file(folder / fmt::format("{}.json", level),
                   graph_of(fmt::format(R"("a": {{"graph": "{0}.json"}}, "b": {{"graph": "{0}.json"}})", level - 1)));
    }
    EXPECT_EQ(faults(R"("a": {"graph": "8.json"})"), "");
    EXPECT_THAT(faults(R"("a": {"graph": "15.json"})"), HasSubstr("10000 nodes at most"));
}

TEST_F(GraphFile, RefusesTextThatItsSubgraphsWouldMultiply) {
    const std::string long_text(4 << 20, 'x');
    write_file(folder / "part.json",
               graph_of(fmt::format(R"("o": {{"type": "probe.options", "params": {{"name": "{}"}}}})", long_text)));
    std::string inclusions{counter};
    for (int copy = 0; copy < 9000; ++copy) inclusions += fmt::format(R"(, "p{}": {{"graph": "part.json"}})", copy);
    EXPECT_THAT(faults(inclusions), HasSubstr("128 MB at most"));
    EXPECT_THAT(faults(fmt::format(R"("{:.201}": {{"graph": "part.json"}})", long_text)),
                HasSubstr("200 bytes at most"));
}

TEST(Suggestion, FindsTheNearestAmongThousandsOfNames) {
    std::vector<std::string> names(10'000);
    for (int number = 0; std::string & name : names) name = fmt::format("camera_{}", number++);
    EXPECT_EQ(suggestion("Camrea_7312", names), "; did you mean 'camera_7312'?");
}

TEST(SwappedSender, NeedNotSendWhatOnlyOptionalInputsRead) {
    const Rig rig;
    const auto read_by = [](std::string_view type, std::string_view input) {
        return fmt::format(
            R"("c": {{"type": "probe.counter"}}, "s": {{"type": "probe.stranger", "in": {{"in": "c.out"}}}},
                              "end": {{"type": "probe.{}", "in": {{"{}": "s.out"}}}})",
            type, input);
    };
    const Overrides swap{.sets = {"s.name=x"}, .swaps = {"s=probe.options"}};
    EXPECT_THAT(rig.resolve(read_by("mixer", "left"), swap).notes,
                ::testing::Contains(HasSubstr("so end.left does without")));
    EXPECT_THAT(rig.faults(read_by("relay", "in"), swap), HasSubstr("has no output 'out'"));
}

TEST(IncludedFile, MayBeAShippedOneUnlessTheUserHasItsName) {
    const Rig rig;
    write_file(rig.folder / "shipped/parts/p.json", graph_of(R"("theirs": {"type": "probe.counter"})"));
    const auto path = [&] {
        return rig.resolve(R"("p": {"graph": "parts/p.json"})", {.shipped_graphs = rig.folder / "shipped"})
            .nodes.at(0)
            .path;
    };
    EXPECT_EQ(path(), "p/theirs");
    write_file(rig.folder / "parts/p.json", graph_of(R"("mine": {"type": "probe.counter"})"));
    EXPECT_EQ(path(), "p/mine");
}

}  // namespace
}  // namespace wrasse::testing
