/// DAgger (Ross, Gordon and Bagnell, 2011): the learner steers, the expert labels, and training takes all the frames so
/// far.
#include "common/tool.hpp"
#include "dives.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <thread>

namespace wrasse::sim {
namespace {

namespace fs = std::filesystem;

struct Plan {
    fs::path out;
    int rounds = 2;
    int dives = 22;
    int seconds = 280;
    int steps = 8000;
    int batch = 64;
    int width = 16;
    int threads = static_cast<int>(std::thread::hardware_concurrency());
};

/// With no `learner`, the expert steers.
std::vector<Dive> dives_of(const Plan& plan, int round, const fs::path& folder, const fs::path& learner) {
    constexpr std::uint64_t reefs_in_a_round = 10'000;
    std::vector<Dive> dives;
    for (int i = 0; i < plan.dives; ++i) {
        const std::uint64_t reef = first_training_reef + round * reefs_in_a_round + i;
        Words settings = water_of(reef);
        settings.push_back(fmt::format("vehicle.surge_m_s={:.2f}", varied(reef, 2, 0.03, 0.17)));
        settings.push_back(fmt::format("vehicle.depth={:.2f}", 3.9 - std::pow(varied(reef, 3, 0, 1.5), 3)));
        if (!learner.empty()) {
            std::ranges::copy(water_of(reef, "eye"), std::back_inserter(settings));
            settings.push_back("cnn.model=" + learner.string());
        }
        dives.push_back({learner.empty() ? "teach-sim" : "dagger-sim", reef, plan.seconds, settings,
                         folder / fmt::format("reef-{}", reef)});
    }
    return dives;
}

void train(const Plan& plan, const Words& labels, const fs::path& folder, const fs::path& learner) {
    Words arguments{"train",
                    "--out",
                    folder,
                    "--steps",
                    std::to_string(plan.steps),
                    "--threads",
                    std::to_string(plan.threads),
                    "--batch",
                    std::to_string(plan.batch),
                    "--learning-rate",
                    "0.003",
                    "--one-cycle",
                    "--hold-out",
                    "0.02",
                    "--noise",
                    "0.01",
                    "--brightness",
                    "1.15",
                    "--half",
                    "--note",
                    "Labels are simulator-made, by sim.expert. For the simulator only."};
    const Words start = learner.empty()
                            ? Words{"--width", std::to_string(plan.width), "--size", "96x72", "--dropout", "0.02"}
                            : Words{"--from", learner};
    arguments.insert(arguments.end(), start.begin(), start.end());
    arguments.insert(arguments.end(), labels.begin(), labels.end());
    if (fs::exists(folder)) arguments.emplace_back("--resume");
    call_wrasse(arguments);
}

void teach(const Plan& plan) {
    Words labels;
    fs::path learner;
    for (int round = 0; round < plan.rounds; ++round) {
        const fs::path folder = plan.out / fmt::format("round-{}", round + 1);
        fmt::print(stderr, "Round {} of {}: collecting\n", round + 1, plan.rounds);
        const std::vector<Dive> dives = dives_of(plan, round, folder, learner);
        make_dives(dives, plan.threads);
        for (const Dive& dive : dives) labels.push_back(dive.folder / "labels.csv");

        const fs::path model = folder / "training/model.safetensors";
        if (!fs::exists(model)) train(plan, labels, model.parent_path(), learner);
        if (!fs::exists(model)) throw std::runtime_error{"training was cut short; repeat the command to go on"};
        learner = model;
    }
    fmt::print("Wrote {0}, from simulator-made labels. Try it with: wrasse trials --out trials --set cnn.model={0}\n",
               learner.string());
}

}  // namespace
}  // namespace wrasse::sim

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): CLI11 throws here only for a faulty option
    wrasse::sim::Plan plan;
    CLI::App app{
        "Teaches a steering network in the simulator: collects frames with the expert's labels, trains, and repeats "
        "with the network steering.",
        "wrasse dagger"};
    app.add_option("--out", plan.out, "A folder for the frames and models. Work that is already there is kept")
        ->required();
    app.option_defaults()->always_capture_default();
    app.add_option("--rounds", plan.rounds, "Of collecting and training")->check(CLI::Range(1, 100));
    app.add_option("--dives", plan.dives, "In a round, each on a new reef")->check(CLI::Range(1, 1000));
    app.add_option("--seconds", plan.seconds, "Of a dive, at 15 frames a second")->check(CLI::Range(5, 100'000));
    app.add_option("--steps", plan.steps, "Of training in a round")->check(CLI::Range(1, 10'000'000));
    app.add_option("--batch", plan.batch, "Frames in a step; a GPU wants several hundred")->check(CLI::Range(2, 4096));
    app.add_option("--width", plan.width, "Channels of the network's first stage")->check(CLI::Range(4, 128));
    app.add_option("--threads", plan.threads, "Of the processor")->check(CLI::Range(1, 256));
    return wrasse::common::run_tool(app, argc, argv, [&] { teach(plan); });
}
