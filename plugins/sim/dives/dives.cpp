#include "dives.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <cmath>
#include <csignal>
#include <fstream>

namespace wrasse::sim {
namespace {

namespace fs = std::filesystem;

Metrics read_metrics(const fs::path& folder) {
    const auto metrics = nlohmann::json::parse(std::ifstream{folder / "metrics.json"}, nullptr, false);
    if (!metrics.is_object()) throw std::runtime_error{folder.string() + " holds no finished dive; remove it"};
    return metrics.get<Metrics>();
}

void make_dive(const Dive& dive) {
    const fs::path unfinished = dive.folder.string() + ".unfinished";
    const fs::path log = dive.folder.string() + ".log";
    fs::remove_all(unfinished);
    fs::create_directories(dive.folder.parent_path());
    Words arguments{
        "run", dive.graph, "--seed",  std::to_string(dive.reef), "--for", fmt::format("{}s", dive.seconds), "--threads",
        "1",   "--out",    unfinished};
    for (const std::string& setting : dive.settings) arguments.insert(arguments.end(), {"--set", setting});
    call_wrasse(arguments, log);
    // An interrupted run exits as a finished one does.
    if (read_metrics(unfinished)["score.duration_s"] < dive.seconds - 1) {
        throw std::runtime_error{fmt::format("the dive on reef {} was cut short", dive.reef)};
    }
    fs::rename(log, unfinished / "log.txt");
    fs::rename(unfinished, dive.folder);
}

}  // namespace

double varied(std::uint64_t reef, int trait, double low, double high) {
    const double stride = std::sqrt(std::array{2.0, 3.0, 5.0, 7.0}.at(trait));
    return std::lerp(low, high, std::fmod(static_cast<double>(reef) * stride, 1.0));
}

Words water_of(std::uint64_t reef, std::string_view camera) {
    return {fmt::format("{}.turbidity={:.2f}", camera, varied(reef, 0, 0.5, 3)),
            fmt::format("{}.particles={:.0f}", camera, varied(reef, 1, 0, 30))};
}

void call_wrasse(Words arguments, const fs::path& log) {
    arguments.insert(arguments.begin(), fs::read_symlink("/proc/self/exe").replace_filename("wrasse"));
    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });

    const pid_t child = fork();
    if (child < 0) throw std::system_error{errno, std::generic_category(), "cannot start wrasse"};
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);  // Or an hour's training would outlive this program.
        if (!log.empty()) dup2(dup2(creat(log.c_str(), 0666), STDOUT_FILENO), STDERR_FILENO);
        execv(argv[0], argv.data());
        _exit(127);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (status == 0) return;
    std::string said;
    std::getline(std::ifstream{log}, said, '\0');
    throw std::runtime_error{
        fmt::format("{}this failed: {}", said.empty() ? "" : "\n" + said, fmt::join(arguments, " "))};
}

std::vector<Metrics> make_dives(const std::vector<Dive>& dives, int threads) {
    std::vector<Metrics> metrics(dives.size());
    std::atomic<std::size_t> done = 0;
    const auto make = [&](std::size_t i) {
        const Dive& dive = dives[i];
        if (!fs::exists(dive.folder)) make_dive(dive);
        metrics[i] = read_metrics(dive.folder);
        fmt::print(stderr, "  {} of {}: {} on reef {}, {:.0f} m, {} contacts\n", ++done, dives.size(), dive.graph,
                   dive.reef, metrics[i]["score.distance_m"], metrics[i]["score.contacts"]);
    };
    tbb::task_arena{threads}.execute(
        [&] { tbb::parallel_for(std::size_t{0}, dives.size(), make, tbb::simple_partitioner{}); });
    return metrics;
}

}  // namespace wrasse::sim
