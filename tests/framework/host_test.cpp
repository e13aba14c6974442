#include "rig.hpp"

#include <gmock/gmock.h>

namespace wrasse::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string three = R"("c": {"type": "probe.counter", "params": {"count": 3}})";
const std::string doubled = three + R"(, "d": {"type": "plain.doubler", "in": {"in": "c.out"}},
                                           "r": {"type": "probe.relay", "in": {"in": "d.out"}})";

struct Host : ::testing::Test, Rig {
    /// Also checks that a graph which does not need the plugin still runs.
    std::string faults_with(const std::string& plugin) {
        plugins.push_back(probe_folder(plugin));
        EXPECT_EQ(run(three).nodes.at("c").outputs[0].sent, 3);
        return faults(doubled);
    }
};

TEST_F(Host, RunsAStrippedPluginWrittenInC) {
    plugins.push_back(probe_folder("plain"));
    EXPECT_THAT(run(doubled).values("r"), ElementsAre(0, 2, 4));
}

TEST_F(Host, NamesAMissingDependency) {
    EXPECT_THAT(faults_with("needy"), AllOf(HasSubstr("needy.so"), HasSubstr("libfactor.so: cannot open")));
}

TEST_F(Host, NamesAMissingSymbolBeforeAnythingRuns) {
    EXPECT_THAT(faults_with("unresolved"), AllOf(HasSubstr("unresolved.so"), HasSubstr("undefined symbol: factor")));
}

TEST_F(Host, RefusesAnotherVersionOfTheInterface) {
    EXPECT_THAT(faults_with("future"), HasSubstr("future.so was built for version 2 of the plugin interface"));
}

TEST_F(Host, PrefersTheRightVersionOfAType) {
    plugins.push_back(probe_folder("plain"));
    EXPECT_EQ(faults_with("future"), "");
}

TEST_F(Host, RefusesAnotherLayoutOfOneMessage) {
    EXPECT_THAT(faults_with("other_layout"),
                AllOf(HasSubstr("give probe_msgs/Token different fields"), HasSubstr("other_layout.so")));
}

TEST_F(Host, RefusesAWrongDeclaration) {
    EXPECT_THAT(faults_with("misdeclared"), AllOf(HasSubstr("misdeclared.so"), HasSubstr("'o.u.t'")));
}

TEST_F(Host, NamesBothFilesOfADuplicateType) {
    plugins.push_back(probe_folder("other_layout"));
    EXPECT_THAT(faults_with("plain"), AllOf(HasSubstr("is in both"), HasSubstr("plain.so"), HasSubstr("layout.so")));
}

TEST_F(Host, CountsOneFileNamedTwiceOnce) {
    plugins.push_back(probe_folder() / "../probe/probe.so");
    EXPECT_EQ(faults(three), "");
}

TEST_F(Host, NamesEachFileThatIsNoPlugin) {
    write_file(folder / "bad/a.so", "not a library");
    write_file(folder / "bad/b.so", read_file(probe_folder() / "probe.so").substr(0, 4000));
    fs::copy(probe_folder("factor") / "libfactor.so", folder / "bad/c.so");
    fs::create_symlink("nowhere", folder / "bad/d.so");
    plugins.push_back(folder / "bad");
    EXPECT_THAT(
        Catalogue{plugins}.problems(),
        ElementsAre(HasSubstr("a.so is not a plugin: it is not a shared library"),
                    HasSubstr("b.so is not a plugin: it is cut off"),
                    HasSubstr("c.so is not a plugin: it exports no node type"), HasSubstr("d.so is not a plugin")));
    EXPECT_EQ(faults(three), "");
}

TEST_F(Host, MapsALibraryOnlyWhileAGraphNeedsIt) {
    plugins.push_back(probe_folder("plain"));
    {
        const Graph graph = resolve(three);
        EXPECT_THAT(read_file("/proc/self/maps"), AllOf(HasSubstr("/probe.so"), Not(HasSubstr("/plain.so"))));
    }
    EXPECT_THAT(read_file("/proc/self/maps"), Not(HasSubstr("/probe.so")));
}

TEST_F(Host, RunsTheNewCodeOfARebuiltPlugin) {
    plugins = {folder / "mine.so"};
    double expected = 0;
    for (const std::string edition : {"first_edition", "second_edition"}) {
        fs::remove(plugins[0]);
        fs::copy(probe_folder(edition) / (edition + ".so"), plugins[0]);
        EXPECT_EQ(run(R"("e": {"type": "probe.edition"})").nodes.at("e").metrics.at("edition"), ++expected);
    }
}

}  // namespace
}  // namespace wrasse::testing
