/// What recording costs explore-video on real footage, and how fast the recording replays.
#include "bench/comparison.hpp"
#include "support/program.hpp"

#include <fmt/core.h>

namespace wrasse::bench {
namespace {

namespace fs = std::filesystem;

constexpr int frames_a_second = 30;

testing::Exit succeed(std::vector<std::string> words) {
    testing::Exit exit = testing::Program{std::move(words)}.wait();
    if (exit.status != 0) throw std::runtime_error{exit.out + exit.err};
    return exit;
}

void measure(Comparison& comparison, const std::string& size, int seconds) {
    const testing::TemporaryFolder folder;
    const fs::path footage = folder / "footage.avi";
    succeed({"ffmpeg", "-v", "error", "-stream_loop", "-1", "-i",
             absolute(testing::data_folder() / "reef/demo_input.mp4"), "-vf",
             fmt::format("scale={},setpts=N/{}/TB", size, frames_a_second), "-r", std::to_string(frames_a_second), "-t",
             std::to_string(seconds), "-c:v", "rawvideo", footage});
    const auto share_of_core = [&](std::vector<std::string> arguments) {
        return 100 * succeed(testing::wrasse_command(std::move(arguments))).cpu_seconds / seconds;
    };
    const std::vector<std::string> plain{"run", "explore-video", "--set", "camera.uri=" + footage.string()};
    const auto recorded = [&] {
        fs::remove_all(folder / "dive");
        std::vector<std::string> arguments = plain;
        arguments.insert(arguments.end(), {"--record", "--out", folder / "dive"});
        return share_of_core(arguments);
    };
    const std::string label = fmt::format("{}, {} s", size, seconds);
    const Peer unrecorded{"unrecorded", [&] { return share_of_core(plain); }};
    comparison.compare("record " + label, recorded, {unrecorded}, 3);
    comparison.compare("replay " + label, [&] { return share_of_core({"replay", folder / "dive"}); }, {unrecorded}, 3);
    fmt::print("{}: {:.0f} GB an hour\n", label,
               static_cast<double>(fs::file_size(folder / "dive/dive.mcap")) * 3600 / seconds / 1e9);
}

}  // namespace
}  // namespace wrasse::bench

int main() try {
    wrasse::bench::Comparison comparison{"record", "% of a core at 30 Hz"};
    wrasse::bench::measure(comparison, "640x480", 5);
    wrasse::bench::measure(comparison, "640x480", 50);
    wrasse::bench::measure(comparison, "1280x720", 5);
} catch (const std::exception& error) {
    std::fprintf(stderr, "record: %s\n", error.what());
    return 1;
}
