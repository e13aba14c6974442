/// The shipped graph explore-video over 100,000 frames: whether the time for a frame and the memory stay flat.
#include "bench/comparison.hpp"
#include "graph/resolve.hpp"
#include "runtime/run.hpp"
#include "support/program.hpp"

#include <unistd.h>

#include <ctime>
#include <fstream>

namespace wrasse::bench {
namespace {

constexpr int frames = 100'000;
constexpr int stretch = frames / 10;
constexpr int frames_a_second = 25;

double resident_megabytes() {
    double pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// A small copy of real footage, so that decoding does not hide the rest.
std::filesystem::path shrink_footage(const testing::TemporaryFolder& folder) {
    std::filesystem::path copy = folder / "small.avi";
    const testing::Exit exit = testing::Program{
        {"ffmpeg", "-v", "error", "-i", absolute(testing::data_folder() / "reef/demo_input.mp4"), "-vf",
         fmt::format("scale=160:120,fps={}", frames_a_second), "-c:v", "rawvideo",
         copy}}.wait();
    if (exit.status != 0) throw std::runtime_error{exit.err};
    return copy;
}

void endure() {
    const testing::TemporaryFolder folder;
    Catalogue catalogue{{testing::build_folder() / "lib/wrasse"}};
    Graph graph = resolve(testing::source_folder() / "graphs/explore-video.json",
                          {.sets = {"camera.uri=" + shrink_footage(folder).string(), "camera.loop=true"}}, catalogue);

    std::vector<double> costs;
    int seen = 0;
    std::clock_t began = std::clock();
    const auto witness = [&](const GraphNode& node, const wrasse_event& event, const hosting::Effects&) {
        if (node.name != "report" || event.kind != WRASSE_MESSAGE || ++seen % stretch != 0) return;
        const std::clock_t now = std::clock();
        costs.push_back(1e3 * static_cast<double>(now - std::exchange(began, now)) / CLOCKS_PER_SEC / stretch);
        fmt::print("{:>7} frames: {:.3f} CPU ms a frame, {:.0f} MB resident\n", seen, costs.back(),
                   resident_megabytes());
        std::fflush(stdout);
    };
    const Time duration = std::chrono::seconds{frames / frames_a_second + 1};
    Run{std::move(graph), {.folder = folder / "run", .duration = duration, .witness = witness}}.execute();

    Comparison{"endurance", "CPU ms a frame"}.compare(
        "the last 10,000 frames", [&] { return costs.at(9); }, {{"the first", [&] { return costs.front(); }}}, 1);
}

}  // namespace
}  // namespace wrasse::bench

int main() try { wrasse::bench::endure(); } catch (const std::exception& error) {
    std::fprintf(stderr, "endurance: %s\n", error.what());
    return 1;
}
