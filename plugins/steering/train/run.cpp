#include "train/run.hpp"

#include "train/report.hpp"
#include "train/starting_model.hpp"
#include "train/trainer.hpp"

#include <dirent.h>
#include <fmt/core.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <sys/file.h>

#include <chrono>
#include <cmath>
#include <utility>

namespace wrasse::steering {
namespace {

namespace fs = std::filesystem;

constexpr const char* checkpoint_name = "checkpoint.safetensors";
constexpr int curve_points = 20;
constexpr std::size_t frames_per_point = 512;
constexpr double seconds_between_lines = 10;

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>{Clock::now() - start_}.count(); }
    /// Starts again, and says so, if that long has passed.
    bool lap(double period) {
        if (seconds() < period) return false;
        start_ = Clock::now();
        return true;
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// The folder is this run's while the result lives.
std::shared_ptr<DIR> claim_folder(const fs::path& out, bool resume) {
    std::error_code error;
    fs::create_directories(out, error);
    DIR* opened = error ? nullptr : opendir(out.c_str());
    if (!opened) {
        throw WrongCall{fmt::format("cannot use {} as a folder: {}", out.string(),
                                    error ? error.message() : std::generic_category().message(errno))};
    }
    std::shared_ptr<DIR> folder{opened, [](DIR* done) { closedir(done); }};
    if (flock(dirfd(opened), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw WrongCall{fmt::format("another run is training in {}; stop it, or give --out a new name", out.string())};
    }
    const bool has_results =
        fs::exists(out / "model.safetensors") || fs::exists(out / "report.html") || fs::exists(out / "metrics.json");
    if (resume ? has_results && !fs::exists(out / checkpoint_name) : !fs::is_empty(out)) {
        throw WrongCall{out.string() + (resume ? " has results but no checkpoint; give --out a new name"
                                               : " is not empty; add --resume, or give --out a new name")};
    }
    return folder;
}

Split split_labels(const Settings& settings) {
    std::vector<Sample> samples = read_samples(settings.labels);
    Split split = settings.validation_labels.empty()
                      ? hold_out_stretches(samples, settings.hold_out)
                      : hold_out_files(std::move(samples), read_samples(settings.validation_labels));
    fmt::print(stderr, "{} frames for training, {} for validation, {} in the gaps between them\n",
               split.training.size(), split.validation.size(), split.in_gaps);
    if (split.validation.empty() && settings.hold_out > 0) {
        throw WrongCall{"too few frames to hold out a stretch: label more, raise --hold-out, or set it to 0"};
    }
    return split;
}

FrameStore decode(std::span<const Sample> samples, const Settings& settings, const Architecture& architecture,
                  const std::atomic<bool>& interrupted) {
    Stopwatch since_line;
    return {samples, {architecture.input_width, architecture.input_height}, settings.out, [&](std::size_t done) {
                if (interrupted) throw std::runtime_error{"stopped while decoding frames"};
                if (since_line.lap(seconds_between_lines)) {
                    fmt::print(stderr, "Decoded {} of {} frames\n", done, samples.size());
                }
            }};
}

class Run {
public:
    Run(const Settings& settings, const Split& split, Recipe recipe, Trainer& trainer, Progress progress)
        : settings_(settings),
          split_(split),
          recipe_(std::move(recipe)),
          trainer_(trainer),
          progress_(std::move(progress)),
          earlier_seconds_(progress_.seconds),
          earlier_steps_(progress_.step),
          earlier_share_(share_done()) {}

    void to_the_end(const std::atomic<bool>& interrupted) {
        while (share_done() < 1) {
            if (interrupted) {
                save();
                throw std::runtime_error{
                    fmt::format("stopped at step {}; add --resume to the same command to go on", progress_.step)};
            }
            advance();
        }
        save();
        conclude();
    }

private:
    double share_done() const { return settings_.schedule.share_done(progress_.step, progress_.seconds); }

    void advance() {
        const double share_before = share_done();
        const double rate = settings_.schedule.rate_at(share_before);
        trainer_.step(progress_.step + 1, rate, recent_);
        ++progress_.step;
        progress_.seconds = earlier_seconds_ + elapsed_.seconds();

        const bool at_point = std::floor(share_done() * curve_points) > std::floor(share_before * curve_points);
        if (at_point) add_point(rate);
        if (!at_point && since_line_.lap(seconds_between_lines)) fmt::print(stderr, "{}\n", status());
        if (since_save_.lap(settings_.checkpoint_seconds)) {
            save();
            if (watched_) write_report(settings_.out, findings(*watched_, 1, false));
        }
    }

    void add_point(double rate) {
        // Validation must not take longer than the training between two points.
        const Scores& held = watched_.emplace(trainer_.validate(std::min(frames_per_point, shown_per_point()), 1));
        const auto f = [](double value) { return static_cast<float>(value); };
        progress_.curve.push_back({f(progress_.step), f(rate), f(recent_.cross_entropy()), f(recent_.yaw.accuracy()),
                                   f(recent_.pitch.accuracy()), f(held.cross_entropy()), f(held.yaw.accuracy()),
                                   f(held.pitch.accuracy())});
        fmt::print(stderr, "{}{}\n", status(), held.yaw.frames() > 0 ? "; validation " + figures(held) : "");
        recent_ = {};
        since_line_ = {};
    }

    std::size_t shown_per_point() const {
        return std::max<std::int64_t>(1, settings_.schedule.steps / curve_points) * settings_.batch;
    }

    static std::string figures(const Scores& scores) {
        return fmt::format("{:.3f} nats, yaw {:.0f}%, pitch {:.0f}%", scores.cross_entropy(),
                           100 * scores.yaw.accuracy(), 100 * scores.pitch.accuracy());
    }

    std::string status() const {
        const double seconds = elapsed_.seconds();
        const double left = seconds * (1 - share_done()) / (share_done() - earlier_share_);
        const auto images = static_cast<double>((progress_.step - earlier_steps_) * settings_.batch);
        return fmt::format("{:3.0f}% step {}, {:.0f} images/s, {} left: training {}", 100 * share_done(),
                           progress_.step, images / seconds, spell_duration(left), figures(recent_));
    }

    Model model() const {
        Model model = trainer_.learner().model();
        if (!settings_.note.empty()) model.notes["note"] = settings_.note;
        return model;
    }

    void save() const {
        save_checkpoint(settings_.out / checkpoint_name, {model(), trainer_.learner().moments(), progress_}, recipe_);
    }

    Findings findings(const Scores& scores, int samples, bool finished) const {
        return {settings_, split_, recipe_, progress_, model(), scores, samples, finished};
    }

    void conclude() const {
        const fs::path file = settings_.out / "model.safetensors";
        save_model(file, model(), settings_.half ? Storage::fp16 : Storage::fp32);
        const Scores scores = trainer_.validate(split_.validation.size(), settings_.samples);
        const Findings found = findings(scores, settings_.samples, true);
        write_report(settings_.out, found);
        write_metrics(settings_.out, found);
        for (const auto& [name, head] : {std::pair{"Yaw", scores.yaw}, std::pair{"Pitch", scores.pitch}}) {
            if (head.frames() == 0) continue;
            fmt::print(
                "{}: {:.1f}% correct (commonest class {:.1f}%), {:.1f}% within one class (best fixed answer {:.1f}%)\n",
                name, 100 * head.accuracy(), 100 * head.constant_accuracy(), 100 * head.accuracy(1),
                100 * head.constant_accuracy(1));
        }
        fmt::print("Wrote {} and {}\n", file.string(), (settings_.out / "report.html").string());
    }

    const Settings& settings_;
    const Split& split_;
    Recipe recipe_;
    Trainer& trainer_;
    Progress progress_;

    // Before this process took the run up.
    double earlier_seconds_;
    std::int64_t earlier_steps_;
    double earlier_share_;

    Scores recent_;  ///< Of the batches since the last point of the curve
    std::optional<Scores> watched_;
    Stopwatch elapsed_, since_line_, since_save_;
};

Checkpoint starting_point(const Settings& settings, const Recipe& recipe) try {
    const fs::path file = settings.out / checkpoint_name;
    if (settings.resume && fs::exists(file)) return load_checkpoint(file, recipe);
    return {starting_model(settings.start, settings.seed)};
} catch (const std::runtime_error& error) {
    throw WrongCall{error.what()};
}

void train_in_arena(const Settings& settings, const std::atomic<bool>& interrupted) {
    const Split split = split_labels(settings);
    const auto claim = claim_folder(settings.out, settings.resume);
    const Recipe recipe = recipe_of(settings, split);
    Checkpoint start = starting_point(settings, recipe);
    const Architecture architecture = start.model.architecture;
    const FrameStore training = decode(split.training, settings, architecture, interrupted);
    const FrameStore validation = decode(split.validation, settings, architecture, interrupted);

    fmt::print(stderr, "Training a ResNet-18 of width {} on {}x{} images, on {}, from step {}\n", architecture.width,
               architecture.input_width, architecture.input_height,
               settings.cuda ? "the GPU" : fmt::format("{} of the processor's threads", settings.threads),
               start.progress.step);
    Trainer trainer{settings, start, training, validation};
    Run{settings, split, recipe, trainer, std::exchange(start, {}).progress}.to_the_end(interrupted);
}

}  // namespace

void train(const Settings& settings, const std::atomic<bool>& interrupted) {
    const tbb::global_control budget{tbb::global_control::max_allowed_parallelism, std::size_t(settings.threads)};
    tbb::task_arena{settings.threads}.execute([&] { train_in_arena(settings, interrupted); });
}

}  // namespace wrasse::steering
