// The simulated dive against real time, and the control loop's lateness while perception saturates two cores.
#include "bench/comparison.hpp"
#include "support/program.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <stdexcept>

namespace {

using namespace wrasse;

/// The dive starts over coral, which is the dearest ground to draw.
constexpr double dive_seconds = 180;

double wall_seconds(int threads, int seed) {
    const auto start = std::chrono::steady_clock::now();
    const testing::Exit exit =
        testing::run_wrasse({"run", "explore-sim", "--for", fmt::format("{}s", dive_seconds), "--threads",
                             std::to_string(threads), "--seed", std::to_string(seed)});
    if (exit.status != 0) throw std::runtime_error{"the dive failed: " + exit.err};
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

/// `settings` are for the graph that saturates two cores.
double p99_lateness_seconds(const std::vector<std::string>& settings) {
    constexpr int seconds = 30;
    const testing::TemporaryFolder folder;
    std::vector<std::string> arguments{"run",
                                       testing::source_folder() / "tests/bench/loop/saturated.json",
                                       "--clock=live",
                                       "--threads=2",
                                       fmt::format("--for={}s", seconds),
                                       "--plugin-path",
                                       testing::build_folder() / "bench/loop",
                                       "--out",
                                       folder / "run"};
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    const testing::Exit exit = testing::run_wrasse(arguments);
    if (exit.status != 0) throw std::runtime_error{"the dive failed: " + exit.err};
    const auto metrics = nlohmann::json::parse(testing::read_file(folder / "run/metrics.json"));
    const auto ms = [&](const char* name) { return 1e3 * metrics.at(name).get<double>(); };
    fmt::print("    {:.2f} cores busy; late by {:.3f} ms at the median, {:.3f} at p99 and {:.3f} at most\n",
               exit.cpu_seconds / seconds, ms("stopwatch.median_s"), ms("stopwatch.p99_s"), ms("stopwatch.max_s"));
    fmt::print("    from camera to flippers in {:.0f} ms at the median, and {:.0f} at p99\n", ms("reaction.median_s"),
               ms("reaction.p99_s"));
    return ms("stopwatch.p99_s") / 1e3;
}

}  // namespace

int main() try {
    bench::Comparison comparison{"loop", "s"};
    const bench::Peer goal{"2 ms", [] { return 0.002; }};
    // 9 Hz, so that the frames fall on every phase of the control loop's timers.
    const std::vector<std::string> light{"down.width=160", "down.rate_hz=5", "forward.width=96", "forward.rate_hz=9",
                                         "cnn.samples=4"};
    comparison.compare("50 Hz loop's p99 lateness, light load", [&] { return p99_lateness_seconds(light); }, {goal}, 1);
    comparison.compare("50 Hz loop's p99 lateness, saturated", [] { return p99_lateness_seconds({}); }, {goal}, 3);
    for (const int threads : {2, 1}) {
        int seed = 0;
        comparison.compare(
            fmt::format("explore-sim, --threads {}", threads), [&] { return wall_seconds(threads, seed++); },
            {{"real time", [] { return dive_seconds; }}}, 3);
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
