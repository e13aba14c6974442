#include "common/tool.hpp"
#include "dives.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <span>
#include <thread>

namespace wrasse::sim {
namespace {

struct Pilot {
    std::string graph;
    bool sees;  ///< Whether it steers by the camera
};

const std::map<std::string, Pilot>& pilots() {
    static const std::map<std::string, Pilot> all{{"cnn", {"steer-sim", true}},
                                                  {"survey", {"survey-sim", true}},
                                                  {"expert", {"expert-sim", false}},
                                                  {"straight", {"straight-sim", false}}};
    return all;
}

struct Trials {
    std::filesystem::path out;
    Words pilots{"cnn", "expert", "straight"};
    Words settings;
    std::uint64_t first_reef = 500;
    int reefs = 10;
    int seconds = 1150;
    int threads = static_cast<int>(std::thread::hardware_concurrency());
};

/// The dives are equally long, so the mean of their shares is the share of all frames.
std::string row_of(const std::string& name, std::span<const Metrics> dives) {
    Metrics sum;
    double least_new = 1;
    for (const Metrics& dive : dives) {
        for (const auto& [metric, value] : dive) sum[metric] += value;
        least_new = std::min(least_new, dive.at("score.new_ground_share"));
    }
    const auto mean = [&](const std::string& metric) {
        return sum["score." + metric] / static_cast<double>(dives.size());
    };
    return fmt::format(
        "| {:8} | {:6.0f} m | {:.2f} m/s | {:8} | {:10.1f}% | {:10.1f}% | {:5.2f} m | {:4.2f} ({:4.2f})        |\n",
        name, sum["score.distance_m"], mean("distance_m") / mean("duration_s"), sum["score.contacts"],
        100 * mean("coral_over_10pct"), 100 * mean("coral_over_25pct"), mean("nearest_obstacle_mean_m"),
        mean("new_ground_share"), least_new);
}

void hold(const Trials& trials) {
    if (exists(trials.out) && !is_empty(trials.out)) throw CLI::ValidationError{"--out", "give a new or empty folder"};
    std::string table =
        "| Pilot    | Distance | Speed    | Contacts | Coral > 10% | Coral > 25% | Nearest | New ground (least) |\n"
        "|----------|----------|----------|----------|-------------|-------------|---------|--------------------|\n";
    for (const std::string& name : trials.pilots) {
        const Pilot& pilot = pilots().at(name);
        std::vector<Dive> dives;
        for (int i = 0; i < trials.reefs; ++i) {
            const std::uint64_t reef = trials.first_reef + i;
            Words settings = pilot.sees ? water_of(reef) : Words{};
            std::ranges::copy_if(trials.settings, std::back_inserter(settings), [&](const std::string& setting) {
                return pilot.sees || setting.starts_with("vehicle.");
            });
            dives.push_back(
                {pilot.graph, reef, trials.seconds, settings, trials.out / fmt::format("{}-{}", name, reef)});
        }
        table += row_of(name, make_dives(dives, trials.threads));
    }
    fmt::print("{}", table);
}

}  // namespace
}  // namespace wrasse::sim

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): CLI11 throws here only for a faulty option
    wrasse::sim::Trials trials;
    CLI::App app{"Compares pilots on simulated reefs, in surge and varied water.", "wrasse trials"};
    app.add_option("--out", trials.out, "A new folder for the dives")->required();
    app.add_option("--set", trials.settings,
                   "NODE.PARAM=VALUE, for cnn and survey; those of the node 'vehicle' are for all");
    app.option_defaults()->always_capture_default();
    app.add_option("--pilots", trials.pilots, "Which to try")
        ->delimiter(',')
        ->check(CLI::IsMember(wrasse::sim::pilots()));
    app.add_option("--first-reef", trials.first_reef, "Its seed; wrasse dagger uses those from 1,000,000")
        ->check(CLI::Range(0, 990'000));
    app.add_option("--reefs", trials.reefs, "Each gets one dive by each pilot")->check(CLI::Range(1, 10'000));
    app.add_option("--seconds", trials.seconds, "Of a dive")->check(CLI::Range(5, 100'000));
    app.add_option("--threads", trials.threads, "Dives at a time")->check(CLI::Range(1, 256));
    return wrasse::common::run_tool(app, argc, argv, [&] { hold(trials); });
}
