#include "support/program.hpp"

#include <gmock/gmock.h>

namespace wrasse::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::EndsWith;
using ::testing::HasSubstr;

Exit check_node(const std::string& type, std::vector<std::string> options = {},
                const std::filesystem::path& folder = {}) {
    options.insert(options.begin(), {"check-plugin", build_folder() / "tests/sdk/faulty/faulty.so", "--node", type});
    // Under the sanitizers, a crash should still look like one.
    setenv("ASAN_OPTIONS", "handle_segv=0:detect_leaks=0", 1);
    return run_wrasse(options, folder);
}

struct Flaw {
    std::string node;
    std::string finding;
    bool needs_glibcs_malloc = false;

    friend void PrintTo(const Flaw& flaw, std::ostream* out) { *out << flaw.node; }
};

struct CheckPluginFinds : ::testing::TestWithParam<Flaw> {};

TEST_P(CheckPluginFinds, TheFault) {
#ifdef __SANITIZE_ADDRESS__
    if (GetParam().needs_glibcs_malloc) GTEST_SKIP() << "the sanitizer has a malloc of its own";
#endif
    const Exit exit = check_node("faulty." + GetParam().node);
    EXPECT_EQ(exit.status, 1);
    EXPECT_THAT(exit.out, ContainsRegex(GetParam().finding));
}

INSTANTIATE_TEST_SUITE_P(
    , CheckPluginFinds,
    ::testing::ValuesIn(std::vector<Flaw>{
        {"bad_default", "declarations +FAULT .*the default of 'gain' is not a number above 0"},
        {"opens_early", "FAULT +it opens a file or a device before it starts\n +Move that to start"},
        {"starts_once", "start and stop +FAULT +start.. failed: the device is busy"},
        {"leaks_file", "FAULT +each start and stop leaves an open file behind"},
        {"leaks_thread", "FAULT +each start and stop leaves a thread behind"},
        {"leaks_memory", "FAULT +each start and stop leaves 10.. kB of memory behind", true},
        {"exits", "FAULT +it ended the process with status 0 in stop"},
        {"aborts_on_nan", "Aborted. in process.., given NaN for every real number on 'in'.*the speed is no number"},
        {"allows_zero", "FAULT +it crashed .* in process.., with 'window' set to 0"},
        {"trusts_latest", "FAULT +while its latest-value inputs are empty.*if .input."},
        {"trusts_size",
         "extreme input +FAULT +it crashed .* given an image of no pixels on 'image'.*all zero and empty"},
        {"reads_past_end", "FAULT +it crashed .Segmentation fault. in process.., given ordinary input"},
        {"writes_to_input", "FAULT +it crashed .*never write to an input"},
        {"forgets_step", "FAULT +it sent a broken message on 'image'"},
        {"stamps_with_date", "FAULT +it sent the time .* on 'out'"},
        {"counts_in_static", "repeatability +FAULT +a second node.* 'out'"},
        {"seeds_from_date", "repeatability +FAULT +a second run.* 'out'"},
        {"leaves_unwritten", "repeatability +FAULT", true},
        {"saves_half", "saved state +FAULT +once restored, it sent something else on 'out'"},
        {"trusts_state", "saved state +FAULT +it crashed .* in restore.., given a state that is cut off"},
        {"stays_loaded", "unloading +FAULT +the library stays loaded"}}));

TEST(CheckPlugin, PassesSoundNodes) {
    const Exit exit = check_node("faulty.none", {"--node", "faulty.either_or"});
    EXPECT_EQ(exit.status, 0);
    EXPECT_THAT(exit.out, EndsWith("2 nodes, 0 faults, 0 warnings\n"));
}

TEST(CheckPlugin, WarnsWithoutFailing) {
    const Exit exit = check_node("undescribed", {"--node", "faulty.averages"});
    EXPECT_EQ(exit.status, 0);
    for (const char* warning : {"its type has no dot", "it has no description", "'sloppy' has no description",
                                "'my message' is no name for a message", "it goes on sending NaN"}) {
        EXPECT_THAT(exit.out, ContainsRegex(std::string{"warning +"} + warning));
    }
}

TEST(CheckPlugin, EndsAHangAndGoesOn) {
    EXPECT_THAT(check_node("faulty.wraps_angle", {"--timeout", "3"}).out,
                ContainsRegex("it hung for 3 s in process.., given infinity.*unloading +ok"));
}

TEST(CheckPlugin, TellsASourceThatWaitsFromOneThatHangs) {
    EXPECT_EQ(check_node("faulty.waits", {"--timeout", "3"}).status, 0);
    EXPECT_THAT(check_node("faulty.waits", {"--timeout", "3", "--set", "listens=false"}).out,
                HasSubstr("it hung for 3 s in produce()"));
}

TEST(CheckPlugin, AsksForARequiredParameterAndTakesItsPathFromTheCurrentFolder) {
    const TemporaryFolder folder;
    EXPECT_THAT(check_node("faulty.needs_file").out,
                ContainsRegex("not tried +it needs --set faulty.needs_file.trace=VALUE"));
    EXPECT_EQ(check_node("faulty.needs_file", {"--set", "faulty.needs_file.trace=moved"}, folder.path()).status, 0);
    EXPECT_TRUE(exists(folder / "moved"));
}

TEST(CheckPlugin, NeverStartsAnActuator) {
    const TemporaryFolder folder;
    EXPECT_THAT(check_node("faulty.thruster", {"--set", "trace=moved", "--network"}, folder.path()).out,
                HasSubstr("an actuator is never started"));
    EXPECT_FALSE(exists(folder / "moved"));
}

TEST(CheckPlugin, KeepsANodeOffTheNetworkUnlessTold) {
    const TemporaryFolder folder;
    EXPECT_THAT(check_node("faulty.publisher", {"--set", "trace=moved"}, folder.path()).out,
                ContainsRegex("not tried +it opens a network socket in start"));
    EXPECT_FALSE(exists(folder / "moved"));
    EXPECT_EQ(check_node("faulty.publisher", {"--set", "trace=moved", "--network"}, folder.path()).status, 0);
    EXPECT_TRUE(exists(folder / "moved"));
}

TEST(CheckPlugin, RefusesAWrongCall) {
    const auto refuses = [](const char* cause) {
        return ::testing::AllOf(::testing::Field(&Exit::status, 2), ::testing::Field(&Exit::err, HasSubstr(cause)));
    };
    EXPECT_THAT(check_node("faulty.nine"), refuses("did you mean 'faulty.none'"));
    EXPECT_THAT(check_node("faulty.none", {"--set", "gain=1"}),
                refuses("none of the nodes on trial has that parameter"));
    EXPECT_THAT(check_node("faulty.waits", {"--set", "listens=3"}), refuses("must be true or false"));
    EXPECT_THAT(run_wrasse({"check-plugin", source_folder() / "README.md"}), refuses("it is not a shared library"));
    EXPECT_THAT(run_wrasse({"check-plugin", "."}), refuses("there is no plugin in ."));
}

}  // namespace
}  // namespace wrasse::testing
