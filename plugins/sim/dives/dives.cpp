#include "dives.hpp"

#include <wrasse/launch/batch.hpp>

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <fstream>

namespace wrasse::sim {

double varied(std::uint64_t reef, int trait, double low, double high) {
    const double stride = std::sqrt(std::array{2.0, 3.0, 5.0, 7.0}.at(trait));
    return std::lerp(low, high, std::fmod(static_cast<double>(reef) * stride, 1.0));
}

Words water_of(std::uint64_t reef, std::string_view camera) {
    return {fmt::format("{}.turbidity={:.2f}", camera, varied(reef, 0, 0.5, 3)),
            fmt::format("{}.particles={:.0f}", camera, varied(reef, 1, 0, 30))};
}

void call_wrasse(Words arguments) {
    arguments.insert(arguments.begin(), launch::wrasse_program());
    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });

    const pid_t child = fork();
    if (child < 0) throw std::system_error{errno, std::generic_category(), "cannot start wrasse"};
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);  // Or an hour's training would outlive this program.
        execv(argv[0], argv.data());
        _exit(127);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (status != 0) throw std::runtime_error{fmt::format("this failed: {}", fmt::join(arguments, " "))};
}

std::vector<Metrics> make_dives(const std::vector<Dive>& dives, int threads) {
    std::vector<launch::Job> jobs;
    for (const Dive& dive : dives) {
        Words arguments{dive.graph, "--seed", std::to_string(dive.reef), "--for", fmt::format("{}s", dive.seconds)};
        for (const std::string& setting : dive.settings) arguments.insert(arguments.end(), {"--set", setting});
        jobs.push_back({arguments, dive.folder});
    }
    std::vector<Metrics> metrics(dives.size());
    std::size_t done = 0;
    launch::run_batch(jobs, threads, [&](std::size_t i, const launch::Outcome& outcome) {
        const Dive& dive = dives[i];
        if (outcome.status != launch::Status::finished) {
            std::string said;
            std::getline(std::ifstream{outcome.folder / launch::log_file}, said, '\0');
            throw std::runtime_error{fmt::format("the dive on reef {} failed: {}\n{}", dive.reef, outcome.cause, said)};
        }
        metrics[i] = outcome.metrics;
        fmt::print(stderr, "  {} of {}: {} on reef {}, {:.0f} m, {} contacts\n", ++done, dives.size(), dive.graph,
                   dive.reef, metrics[i]["score.distance_m"], metrics[i]["score.contacts"]);
    });
    return metrics;
}

}  // namespace wrasse::sim
