/// `wrasse train`: trains the steering network on labelled frames.
#include "labels/labels.hpp"
#include "train/run.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <oneapi/tbb/info.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <csignal>

namespace wrasse::steering {
namespace {

constexpr std::int64_t most_steps = 10'000'000;

std::atomic<bool> stop_asked = false;

/// CLI::Range lets "nan" through.
CLI::Validator within(double least, double most) {
    return {[=](const std::string& text) {
                double value = 0;
                const bool fits = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
                return fits ? "" : fmt::format("{} is no number from {} to {}", text, least, most);
            },
            ""};
}

cv::Size parse_size(const std::string& text) {
    cv::Size size;
    char times = 0;
    std::istringstream stream{text};
    if (!(stream >> size.width >> times >> size.height) || times != 'x' || !stream.eof()) {
        throw CLI::ValidationError{"--size", "'" + text + "' is no width and height, such as 128x96"};
    }
    return size;
}

void add_files(CLI::App& app, Settings& settings) {
    app.add_option("LABELS", settings.labels, "CSV files of labels; a later one overrules an earlier one")->required();
    app.add_option("--out", settings.out, "A new folder for the model, its checkpoint and its report")->required();
    app.add_flag("--resume", settings.resume, "Go on from the checkpoint in that folder");
    app.add_option("--note", settings.note, "Text to keep in the model, such as who made the labels");
    app.add_flag("--half", settings.half, "Store the model's weights in 16 bits");
    app.add_option("--checkpoint-every", settings.checkpoint_seconds, "In seconds")->check(within(0, 86'400));
}

void add_network(CLI::App& app, Start& start) {
    app.option_defaults()->group("Network");
    app.add_option("--from", start.from, "Starting weights: a steering model or a ResNet-18, as safetensors");
    app.add_option("--width", start.width, "Channels of the first stage: 64, or as in --from");
    app.add_option_function<std::string>(
        "--size", [&](const std::string& text) { start.size = parse_size(text); },
        "Of the input, width first: 224x224, or as in --from");
    app.add_option("--dropout", start.dropout, "The rate that each layer learns on from: 0.1, or as in --from")
        ->check(within(1e-4, 0.9));
}

void add_learning(CLI::App& app, Settings& settings) {
    app.option_defaults()->group("Learning");
    Schedule& schedule = settings.schedule;
    app.add_option("--steps", schedule.steps, "Batches to train on")->check(within(0, most_steps));
    app.add_option("--minutes", schedule.minutes, "Train this long, or until --steps if that is given too")
        ->check(within(1e-3, 1e6));
    app.add_option("--batch", settings.batch, "Images in a step")->check(within(2, 4096));
    app.add_option("--learning-rate", schedule.learning_rate, "Adam's")->check(within(1e-9, 1));
    app.add_flag("--one-cycle", schedule.one_cycle, "Rise to that rate, then fall to nothing by the end");
    Objective& objective = settings.objective;
    app.add_option("--regularisation", objective.regularisation, "The paper's lambda 1")->check(within(0, 1));
    app.add_option("--entropy", objective.entropy, "Its lambda 2, against overconfidence")->check(within(0, 10));
    app.add_option("--smoothing", objective.smoothing, "Of the labels")->check(within(0, 0.9));
    app.add_option("--seed", settings.seed, "The same labels, settings and seed give the same model");

    app.option_defaults()->group("Augmentation");
    Augmentation& augmentation = settings.augmentation;
    app.add_flag_callback("--no-mirror", [&] { augmentation.mirror = false; }, "Where left and right are not alike");
    app.add_option("--brightness", augmentation.brightness, "The largest factor, up or down")->check(within(1, 10));
    app.add_option("--noise", augmentation.noise, "The largest deviation, as a share of white")->check(within(0, 1));
}

void add_validation(CLI::App& app, Settings& settings) {
    app.option_defaults()->group("Validation");
    auto* share = app.add_option("--hold-out", settings.hold_out, "The share of each sequence")->check(within(0, 0.5));
    app.add_option("--validate", settings.validation_labels, "A file of labels to validate on instead; repeatable")
        ->allow_extra_args(false)
        ->default_str("")
        ->excludes(share);
    app.add_option("--samples", settings.samples, "Of the dropout masks, in the final scores")->check(within(1, 64));
}

void add_options(CLI::App& app, Settings& settings) {
    app.option_defaults()->always_capture_default();
    add_files(app, settings);
    app.add_option("--threads", settings.threads, "Of the processor")->check(within(1, 256));
    app.add_flag_callback("--cpu", [&] { settings.cuda = false; }, "Leave the GPU alone");
    add_network(app, settings.start);
    add_learning(app, settings);
    add_validation(app, settings);
}

/// A second signal ends the program at once.
void stop_on_signals() {
    struct sigaction action{};
    action.sa_handler = [](int) { stop_asked = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

/// Each step frees and takes the same tensors. Giving them back to the kernel would fault every page in again.
void keep_freed_memory() {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_ARENA_MAX, 1);  // The other arenas heed neither setting.
}

/// `wrasse train cover` is a program of the survey plugin, installed beside this one. `argv` begins at "cover".
int train_cover(char** argv) {
    const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("wrasse-train-cover");
    execv(program.c_str(), argv);
    fmt::print(stderr, "wrasse train: cannot run {}: install the package wrasse-train-cover, or run ./dev build\n",
               program.string());
    return 2;
}

}  // namespace
}  // namespace wrasse::steering

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): CLI11 throws here only for a faulty option
    using namespace wrasse::steering;
    if (argc > 1 && argv[1] == std::string_view{"cover"}) return train_cover(argv + 1);
    keep_freed_memory();
    stop_on_signals();
    Settings settings{.cuda = has_cuda(), .threads = tbb::info::default_concurrency()};
    CLI::App app("Trains the steering network on labelled frames.", "wrasse train");
    app.footer("Subcommands:\n  cover                       Fits a classifier of coral to images and masks instead");
    add_options(app, settings);
    return wrasse::common::run_tool(app, argc, argv, [&] {
        if (settings.schedule.minutes && app.count("--steps") == 0) settings.schedule.steps = most_steps;
        try {
            train(settings, stop_asked);
        } catch (const BadLabels& fault) {
            throw WrongCall{fault.what()};
        }
    });
}
