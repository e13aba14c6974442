#include "support/program.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

namespace wrasse::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;
using Words = std::vector<std::string>;

Words lines_of(const std::string& text) {
    Words lines;
    std::istringstream stream{text};
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

/// Installs in one folder, then runs from another.
class Installed : public ::testing::Test {
protected:
    /// With no components, all of them.
    void install(const Words& components = {}) const {
        const Words command{CMAKE_COMMAND, "--install", build_folder(), "--prefix", folder / "first"};
        for (const std::string& component : components.empty() ? Words{""} : components) {
            Words words = command;
            if (!component.empty()) words.insert(words.end(), {"--component", component});
            const Exit exit = Program{words}.wait();
            EXPECT_EQ(exit.status, 0) << exit.err;
        }
        fs::rename(folder / "first", prefix);
    }

    /// The loader tells on the standard error which libraries it starts.
    Exit wrasse(Words words) const {
        words.insert(words.begin(), {"env", "LD_DEBUG=libs", prefix / "bin/wrasse"});
        return Program{words, folder.path()}.wait();
    }

    /// What bash offers after `line`.
    Words completions(const std::string& line) const {
        const std::string script = R"(source "$0/share/bash-completion/completions/wrasse"
            COMP_LINE=$1 COMP_POINT=${#1} _wrasse "$0/bin/wrasse"
            for word in "${COMPREPLY[@]}"; do echo "$word"; done)";
        return lines_of(Program{{"bash", "-c", script, prefix, line}, folder.path()}.wait().out);
    }

    TemporaryFolder folder;
    fs::path prefix = folder / "moved here";
    std::string images = source_folder() / "docs/images";
};

TEST_F(Installed, AGraphRunsOnTheTreesOwnFiles) {
    install();
    const Exit exit = wrasse({"run", "steer-sim", "--for", "0.5s", "--set", "cnn.backend=libtorch", "--out", "dive"});
    EXPECT_EQ(exit.status, 0);
    EXPECT_THAT(exit.err, AllOf(HasSubstr("init: " + (prefix / "lib/wrasse/libraries/libwrasse-torch.so").string()),
                                Not(HasSubstr(build_folder().string()))));
    EXPECT_THAT(read_file(folder / "dive/run.json"),
                AllOf(HasSubstr((prefix / "share/wrasse/graphs").string()), Not(HasSubstr(source_folder().string()))));
    EXPECT_TRUE(fs::exists(folder / "dive/report.html"));
}

TEST_F(Installed, AToolFindsThePluginThatItReadsFootageWith) {
    install({"program", "video", "vocabulary"});
    const Exit exit = wrasse({"vocabulary", images, "--words", "10", "--out", "words"});
    EXPECT_EQ(exit.status, 0);
    EXPECT_THAT(exit.err, AllOf(HasSubstr("init: " + (prefix / "bin/../lib/wrasse/video.so").string()),
                                Not(HasSubstr(build_folder().string()))));
    EXPECT_TRUE(fs::exists(folder / "words"));
}

TEST_F(Installed, AKilledToolLeavesNoTemporaryFolder) {
    install({"program", "video", "vocabulary"});
    fs::create_directories(folder / "tmp");
    fs::create_directories(folder / "long");
    for (int i = 0; i < 2000; ++i) {
        fs::create_symlink(fs::path{images} / "reef.jpg", folder / "long" / (std::to_string(i) + ".jpg"));
    }
    Program tool{{"env", "TMPDIR=tmp", "LD_DEBUG=libs", prefix / "bin/wrasse", "vocabulary", "long", "--out", "words"},
                 folder.path()};
    tool.await("init: " + (prefix / "bin/../lib/wrasse/video.so").string());
    usleep(500'000);
    kill(tool.pid(), SIGKILL);
    EXPECT_EQ(tool.wait().status, 128 + SIGKILL);
    EXPECT_TRUE(fs::is_empty(folder / "tmp"));
}

TEST_F(Installed, WhatIsMissingIsNamedWithItsPackage) {
    install({"program", "aqua", "report", "sim", "smoothing", "steering"});
    EXPECT_EQ(wrasse({"run", "steer-sim", "--for", "0.5s"}).status, 0);

    const Exit no_torch = wrasse({"run", "steer-sim", "--for", "0.5s", "--set", "cnn.backend=libtorch"});
    EXPECT_EQ(no_torch.status, 1);
    EXPECT_THAT(no_torch.err, HasSubstr("package wrasse-torch"));

    const Exit no_plugin = wrasse({"check", "explore-sim"});
    EXPECT_EQ(no_plugin.status, 2);
    EXPECT_THAT(no_plugin.err, HasSubstr("install the plugin 'topics' (package wrasse-topics)"));
    EXPECT_THAT(wrasse({"check", "steer-sim", "--swap", "cnn=steering.xyzzy"}).err,
                AllOf(HasSubstr("unknown node type"), Not(HasSubstr("install the"))));
}

TEST_F(Installed, BashCompletesCommandsGraphsNodesAndOptions) {
    install({"program", "summary", "video", "vocabulary"});
    write_file(folder / "explore-mine.json", "not a graph");
    EXPECT_THAT(completions("wrasse "), IsSupersetOf({"run", "check", "vocabulary"}));
    EXPECT_THAT(completions("wrasse run explore-"), IsSupersetOf({"explore-mine.json", "explore-sim"}));
    EXPECT_THAT(completions("wrasse run --seed 3 steer-s"), ElementsAre("steer-sim"));
    EXPECT_THAT(completions("wrasse run explore-sim --thr"), ElementsAre("--threads"));
    EXPECT_THAT(completions("wrasse run explore-sim --clock "), ElementsAre("live", "stepped"));
    EXPECT_THAT(completions("wrasse nodes summary.k"), ElementsAre("summary.kmedoids"));
    EXPECT_THAT(completions("wrasse run explore-video --swap summ"), ElementsAre("summary="));
    EXPECT_THAT(completions("wrasse run explore-video --swap summary=summary.k"), ElementsAre("summary.kmedoids"));
    EXPECT_THAT(completions("wrasse run explore-video --set cam"), ElementsAre("camera."));
    EXPECT_THAT(completions("wrasse run explore-video --set camera.u"), Contains("camera.uri="));
    EXPECT_THAT(completions("wrasse vocabulary dive.mp4 --st"), ElementsAre("--stride"));
    for (const char* wants_a_file :
         {"wrasse run explore-video --set camera.uri=", "wrasse run explore-sim --out ", "wrasse vocabulary ",
          "wrasse run explore-mine.json --set ", "wrasse run x --set "}) {
        EXPECT_THAT(completions(wants_a_file), IsEmpty()) << wants_a_file;
    }
}

}  // namespace
}  // namespace wrasse::testing
