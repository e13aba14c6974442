#include <gmock/gmock.h>
#include <unistd.h>
#include <wrasse/harness.hpp>
#include <wrasse/messages/image.hpp>

#include <csignal>
#include <thread>

#include "mcap/logs.hpp"
#include "support/program.hpp"

namespace {
std::function<void()> after_each_page;
}

extern "C" ssize_t __real_pwrite(int descriptor, const void* bytes, size_t count, off_t offset);

/// Stops at the end of a page, as the kernel does when the process is killed.
extern "C" ssize_t __wrap_pwrite(int descriptor, const void* bytes, size_t count, off_t offset) {
    const ssize_t written = __real_pwrite(descriptor, bytes, std::min<size_t>(count, 4096 - offset % 4096), offset);
    if (after_each_page) after_each_page();
    return written;
}

namespace wrasse::mcap {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class PythonMcap : public ::testing::Test {
protected:
    static std::string judge(std::vector<std::string> words) {
        words.insert(words.begin(), {testing::build_folder() / "venv/bin/python",
                                     testing::source_folder() / "tests/interop/mcap/judge.py"});
        const testing::Exit exit = testing::Program(words).wait();
        EXPECT_EQ(exit.status, 0) << exit.err;
        return exit.out;
    }

    /// Of a run of survey-sim. Gives the number of the camera's frames.
    std::size_t judge_recording(const fs::path& run) const {
        const std::string topics = judge({"deserialise", run / "dive.mcap", folder / "pixels"});
        EXPECT_THAT(topics, HasSubstr("/below/image sensor_msgs/msg/Image\n"));
        EXPECT_THAT(topics, HasSubstr("/sim/vehicle/imu sensor_msgs/msg/Imu\n"));
        EXPECT_THAT(topics, HasSubstr("/explore/topics/topics wrasse_msgs/msg/"));

        Harness source{"video.source"};
        const auto images = source.set("uri", run.string()).produce().sent<Image>("image");
        std::string pixels;
        for (const Image& image : images) pixels.append(image.data.begin(), image.data.end());
        EXPECT_TRUE(pixels == testing::read_file(folder / "pixels"));
        return images.size();
    }

    testing::TemporaryFolder folder;
    fs::path file = folder / "dive.mcap";
};

TEST_F(PythonMcap, ReadsOurMessagesMetadataAndIndexes) {
    const Log log = random_log(50, 300);
    Writer writer(file, "ros2", "test");
    writer.add_metadata("run", {{"seed", "7"}});
    write_log(writer, log, 8);
    writer.add_metadata("end", {});
    writer.close();

    std::string expected = "50 7 1000 1049 [('run', {'seed': '7'}), ('end', {})]\n";
    for (const auto& [topic, time, data] : log) {
        expected += topic + ' ' + std::to_string(time) + ' ';
        for (const unsigned char byte : data)
            expected += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
        expected += '\n';
    }
    EXPECT_EQ(judge({"describe", file}), expected);
}

TEST_F(PythonMcap, ReadsWhatAKillAtAnyMomentLeavesAndSoDoWe) {
    const Log log = random_log(60, 700);
    std::vector<std::string> words{"count", file};
    std::string counts;
    std::size_t flushed = 0;
    Writer writer(file, "ros2", "test");
    const auto inspect = [&] {
        fs::copy_file(file, words.emplace_back(folder / (std::to_string(words.size()) + ".mcap")));
        const Log found = read_log(file);
        EXPECT_GE(found.size(), flushed);
        EXPECT_EQ(found, first(log, found.size()));
        counts += std::to_string(found.size()) + '\n';
    };
    after_each_page = inspect;
    // Records of a growing length bring the end of the file to each place near the end of a page.
    for (std::size_t short_by = 1; short_by < 70; short_by += 7) {
        const std::size_t length = 2 * 4096 - short_by - (writer.size() + 25) % 4096;
        writer.add_metadata("", {{"", std::string(length, 'x')}});
    }
    write_log(writer, log, 4, [&](std::size_t count) { flushed = count; });
    writer.close();
    after_each_page = nullptr;
    inspect();
    EXPECT_GT(words.size(), 150);
    EXPECT_EQ(judge(words), counts);
}

TEST_F(PythonMcap, WritesFilesOfEveryLayoutThatWeRead) {
    Log log = random_log(90, 100);
    for (std::size_t i = 0; i < 50; ++i) log[i].topic = "/a";
    {
        Writer writer(file, "ros2", "test");
        write_log(writer, log, 90);
    }
    judge({"rewrite", file, folder.path()});
    const Log wanted = on_topic(log, "/b");
    for (const std::string layout : {"zstd", "lz4", "plain", "unchunked", "unindexed", "undeclared"}) {
        SCOPED_TRACE(layout);
        const fs::path copy = folder / (layout + ".mcap");
        Reader all(copy);
        EXPECT_EQ(read_log(all), log);
        EXPECT_FALSE(all.is_cut_off());
        EXPECT_EQ(all.tally().at(0).messages, on_topic(log, "/a").size());
        Reader some(copy, is_b);
        EXPECT_EQ(some.skip(7), 7);
        EXPECT_EQ(read_log(some), Log(wanted.begin() + 7, wanted.end()));

        const std::string bytes = testing::read_file(copy);
        for (std::size_t cut = 100; cut < bytes.size(); cut += 211) {
            fs::remove(file);
            testing::write_file(file, bytes.substr(0, cut) + std::string(bytes.size(), '\0'));
            const Log found = read_log(file);
            ASSERT_EQ(found, first(log, found.size())) << cut;
            ASSERT_TRUE(cut < bytes.size() * 3 / 4 || found.size() > 50) << cut;
        }
    }
}

TEST_F(PythonMcap, DecodesEveryMessageOfARunAndSeesTheFramesThatAGraphDoes) {
    const auto run = testing::run_wrasse({"run", "survey-sim", "--for", "5s", "--record", "--out", folder / "run"});
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(judge_recording(folder / "run"), 26);  // At 5 Hz, from 0 s
}

TEST_F(PythonMcap, DecodesEveryMessageOfALiveRunThatWasKilled) {
    testing::Program run(
        testing::wrasse_command({"run", "survey-sim", "--clock", "live", "--record", "--out", folder / "run"}));
    const auto has_frames = [&] {
        const auto is_camera = [](const Channel& channel) { return channel.topic == "/camera/image"; };
        return fs::exists(folder / "run/dive.mcap") && Reader(folder / "run/dive.mcap", is_camera).skip(10) == 10;
    };
    for (int waits = 0; waits < 2400 && !has_frames(); ++waits) std::this_thread::sleep_for(50ms);
    kill(run.pid(), SIGKILL);
    ASSERT_EQ(run.wait().status, 128 + SIGKILL);
    EXPECT_GE(judge_recording(folder / "run"), 10);
}

}  // namespace
}  // namespace wrasse::mcap
