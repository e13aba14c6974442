// The simulated dive against real time, from the program's start to its report.
#include "bench/comparison.hpp"
#include "support/program.hpp"

#include <fmt/core.h>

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

}  // namespace

int main() try {
    bench::Comparison comparison{"loop", "s"};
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
