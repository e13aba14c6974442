/// wrasse label: a page on which a person says which way the robot should turn in each frame.

#include "common/footage.hpp"
#include "common/tool.hpp"
#include "frames.hpp"
#include "model/predictor.hpp"
#include "server.hpp"
#include "tuned/tuned_backend.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <cmath>
#include <csignal>
#include <fstream>

namespace wrasse::steering {
namespace {

struct Options {
    std::vector<std::string> footage;
    std::string out = "labels.csv";
    std::optional<std::uint32_t> stride;
    std::string model;
    int samples = 4;
    int port = 0;
};

void rank_by_uncertainty(Worklist& worklist, const Model& model, int samples, FrameReader& reader) {
    Predictor predictor{model, tuned_backend(model, best_precision(model.architecture)), samples};
    const bool on_terminal = isatty(STDERR_FILENO) != 0;
    std::size_t count = 0;
    fmt::print(stderr, "Finding the least certain of {} frames\n", worklist.waiting());
    worklist.rank([&](const FrameId& id) -> std::optional<double> {
        if (on_terminal) fmt::print(stderr, "{}\r", ++count);
        cv::Mat pixels;
        try {
            pixels = pixels_of(id, reader);
        } catch (const std::runtime_error& error) {
            fmt::print(stderr, "warning: {}\n", error.what());
            return {};
        }
        // One seed, so that frames differ by what they show and not by their masks.
        const Prediction prediction = predictor.predict(pixels, 0);
        return (prediction.yaw.entropy + prediction.pitch.entropy) / (2 * std::log(class_count));
    });
}

void label(const Options& options) {
    const std::optional model = options.model.empty() ? std::nullopt : std::optional{load_model(options.model)};
    FrameReader reader;
    std::vector<FrameId> frames;
    for (const std::string& footage : options.footage) {
        std::ranges::move(frames_of(footage, options.stride, reader), std::back_inserter(frames));
    }
    Worklist worklist{options.out, frames};
    if (!std::ofstream{options.out, std::ios::app}) {
        throw std::system_error{errno, std::generic_category(), "cannot write " + options.out};
    }
    if (model) rank_by_uncertainty(worklist, *model, options.samples, reader);

    serve(worklist, reader, options.port, [&](const std::string& address) {
        // Every answer is on the disk already, so there is nothing to finish.
        for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { std::_Exit(0); });
        fmt::print("Open {}\n", address);
        std::fflush(stdout);
        fmt::print(stderr, "{} labelled, {} to go. Labels are saved to {}. Press Ctrl-C to stop.\n",
                   worklist.labelled(), worklist.waiting(), options.out);
    });
}

void add_options(CLI::App& app, Options& options) {
    app.add_option("FOOTAGE", options.footage, "Videos, recordings or bags (FILE#/topic), folders of images, or images")
        ->required()
        ->check(common::absence_of);
    app.add_option(
           "--stride", options.stride,
           fmt::format("Show one frame in this many; by default {} for a video, 1 for a folder", usual_video_stride))
        ->check(CLI::Range(1, 1'000'000));
    CLI::Option* model =
        app.add_option("--model", options.model, "Show first the frames that this model is least sure of")
            ->check(CLI::ExistingFile);
    app.option_defaults()->always_capture_default();
    app.add_option("--samples", options.samples, "The model's dropout samples for each frame")
        ->check(CLI::Range(1, 64))
        ->needs(model);
    app.add_option("--out", options.out, "The CSV of labels, to create or to carry on with")->type_name("FILE");
    app.add_option("--port", options.port, "The page's port; 0 takes any free one")->check(CLI::Range(0, 65'535));
}

}  // namespace
}  // namespace wrasse::steering

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): CLI11 throws here only for a faulty option
    wrasse::steering::Options options;
    CLI::App app("Serves a page, on this machine only, for labelling frames with turns.", "wrasse label");
    add_options(app, options);
    return wrasse::common::run_tool(app, argc, argv, [&] { label(options); });
}
