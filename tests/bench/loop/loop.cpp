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

double p99_lateness_seconds() {
    constexpr int seconds = 30;
    const testing::TemporaryFolder folder;
    const testing::Exit exit =
        testing::run_wrasse({"run", testing::source_folder() / "tests/bench/loop/saturated.json", "--clock", "live",
                             "--threads", "2", "--for", fmt::format("{}s", seconds), "--plugin-path",
                             testing::build_folder() / "bench/loop", "--out", folder / "run"});
    if (exit.status != 0) throw std::runtime_error{"the dive failed: " + exit.err};
    const auto metrics = nlohmann::json::parse(testing::read_file(folder / "run/metrics.json"));
    const auto late = [&](const std::string& name) { return metrics.at("stopwatch." + name).get<double>(); };
    fmt::print("    {:.2f} cores busy; late by {:.3f} ms at the median, {:.3f} at p99 and {:.3f} at most\n",
               exit.cpu_seconds / seconds, 1e3 * late("median_s"), 1e3 * late("p99_s"), 1e3 * late("max_s"));
    return late("p99_s");
}

}  // namespace

int main() try {
    bench::Comparison comparison{"loop", "s"};
    comparison.compare("50 Hz loop's p99 lateness", p99_lateness_seconds, {{"2 ms", [] { return 0.002; }}}, 3);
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
