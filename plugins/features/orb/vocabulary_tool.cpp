/// `wrasse vocabulary`: learns ORB words from a user's footage.
#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <filesystem>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "learning.hpp"
#include "orb_extractor.hpp"
#include "visual_words.hpp"

namespace wrasse::features {
namespace {

namespace fs = std::filesystem;

struct Request {
    std::vector<std::string> footage;
    std::string out;
    int words = 5000;
    int features = 1000;
    int stride = 1;
    std::uint64_t seed = 0;
};

struct WrongCall : std::runtime_error {
    using std::runtime_error::runtime_error;
};

void check_output(const fs::path& out) {
    if (fs::exists(fs::symlink_status(out))) {
        throw WrongCall(fmt::format("{} exists already: remove it, or give --out a new name", out.string()));
    }
    const fs::path folder = fs::absolute(out).parent_path();
    if (!fs::is_directory(folder) || access(folder.c_str(), W_OK) != 0) {
        throw WrongCall(
            fmt::format("cannot write {}: {} is no folder that you can write to", out.string(), folder.string()));
    }
}

cv::Mat as_analysed(const cv::Mat& image) {
    cv::Mat grey;
    cv::resize(image, grey, working_size(image.size()), 0, 0, cv::INTER_AREA);
    if (grey.channels() == 3) cv::cvtColor(grey, grey, cv::COLOR_BGR2GRAY);
    return grey;
}

/// Footage is read by the node that graphs read it with, so that the tool takes the same formats.
std::unique_ptr<Harness> open(const std::string& footage, int stride) {
    auto source = std::make_unique<Harness>("video.source");
    source->set("uri", footage).set("stride", stride);
    if (source->pace() == WRASSE_LIVE) throw WrongCall(footage + " is live and has no end: record it first");
    source->start();
    return source;
}

void study(const std::string& footage, const Request& request, VocabularyLearner& learner) {
    const auto source = open(footage, request.stride);
    OrbExtractor extract(request.features);
    const bool on_terminal = isatty(STDERR_FILENO) != 0;
    const std::uint64_t seen_before = learner.seen();
    std::uint64_t frames = 0;
    const auto progress = [&] {
        return fmt::format("{}: {} frames, {} features", footage, frames, learner.seen() - seen_before);
    };
    while (!source->finished()) {
        for (const Image& image : source->clear().produce(1).sent<Image>("image")) {
            learner.add(extract(as_analysed(as_mat(image))).descriptors);
            if (++frames % 20 == 0 && on_terminal) fmt::print(stderr, "{}\r", progress());
        }
    }
    fmt::print(stderr, "{}\n", progress());
    for (const std::string& warning : source->stop().warnings()) fmt::print(stderr, "warning: {}\n", warning);
}

void learn(const Request& request) {
    check_output(request.out);
    if (dlopen("video.so", RTLD_NOW | RTLD_GLOBAL) == nullptr) {
        throw std::runtime_error(fmt::format("cannot load the plugin that reads footage: {}", dlerror()));
    }
    // A wrong file is better found now than after an hour spent on those before it.
    for (const std::string& footage : request.footage) {
        if (fs::is_regular_file(footage) || fs::is_directory(footage)) open(footage, request.stride);
    }
    VocabularyLearner learner(request.seed);
    for (const std::string& footage : request.footage) study(footage, request, learner);
    fmt::print(stderr, "Learning {} words\n", request.words);
    const Vocabulary vocabulary = learner.learn(request.words);
    check_output(request.out);  // it may have appeared meanwhile
    vocabulary.save(request.out);
    fmt::print("Wrote {0}. Use it with: --set words.orb={1} --set words.vocabulary={0}\n", request.out,
               request.features);
}

void parse_and_learn(int argc, char** argv) {
    Request request;
    CLI::App app("Learns a vocabulary of ORB words from footage.", "wrasse vocabulary");
    app.add_option("FOOTAGE", request.footage, "Videos, folders of images, or images")
        ->required()
        ->check(CLI::ExistingPath);
    app.add_option("--out", request.out, "The vocabulary file to create")->required()->type_name("FILE");
    app.option_defaults()->always_capture_default();
    app.add_option("--words", request.words, "How many words to learn")->check(CLI::Range(1, 50'000));
    app.add_option("--features", request.features, "The most features to take from a frame")
        ->check(CLI::Range(1, 10'000));
    app.add_option("--stride", request.stride, "Use one frame in this many")->check(CLI::Range(1, 1'000'000));
    app.add_option("--seed", request.seed, "The same footage and seed give the same file");
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", app.help());
        return;
    } catch (const CLI::ParseError& error) {
        throw WrongCall(fmt::format("{}. See `wrasse vocabulary --help`", error.what()));
    }
    learn(request);
}

}  // namespace
}  // namespace wrasse::features

int main(int argc, char** argv) {
    try {
        wrasse::features::parse_and_learn(argc, argv);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "wrasse vocabulary: %s\n", error.what());
        return dynamic_cast<const wrasse::features::WrongCall*>(&error) ? 2 : 1;
    }
}
