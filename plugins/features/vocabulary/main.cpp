/// `wrasse vocabulary`: learns ORB words, or those of a pretrained network, from a user's footage.
#include <wrasse/messages/opencv.hpp>

#include <fmt/core.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <filesystem>
#include <opencv2/imgproc.hpp>

#include "common/footage.hpp"
#include "common/tool.hpp"
#include "common/working_size.hpp"
#include "learning.hpp"
#include "orb_extractor.hpp"
#include "patch_learner.hpp"

namespace wrasse::features {
namespace {

namespace fs = std::filesystem;
using common::WrongCall;

struct Request {
    std::vector<std::string> footage;
    std::string out;
    std::string from;
    std::optional<int> words;
    int features = 1000;
    int stride = 1;
    std::uint64_t seed = 0;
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
    cv::resize(image, grey, common::working_size(image.size()), 0, 0, cv::INTER_AREA);
    if (grey.channels() == 3) cv::cvtColor(grey, grey, cv::COLOR_BGR2GRAY);
    return grey;
}

void study(const std::string& footage, const Request& request, const auto& learner, const auto& add) {
    const auto source = common::open_footage(footage, 0, request.stride);
    const bool on_terminal = isatty(STDERR_FILENO) != 0;
    const std::uint64_t seen_before = learner.seen();
    std::uint64_t frames = 0;
    const auto progress = [&] {
        return fmt::format("{}: {} frames, {} features", footage, frames, learner.seen() - seen_before);
    };
    while (!source->finished()) {
        for (const Image& image : source->clear().produce(1).sent<Image>("image")) {
            add(as_mat(image));
            if (++frames % 20 == 0 && on_terminal) fmt::print(stderr, "{}\r", progress());
        }
    }
    fmt::print(stderr, "{}\n", progress());
    for (const std::string& warning : source->stop().warnings()) fmt::print(stderr, "warning: {}\n", warning);
}

/// `add` gives one image to the learner.
void learn_with(auto& learner, int words, const Request& request, const auto& add) {
    for (const std::string& footage : request.footage) study(footage, request, learner, add);
    fmt::print(stderr, "Learning {} words\n", words);
    const auto vocabulary = learner.learn(words);
    check_output(request.out);  // it may have appeared meanwhile
    vocabulary.save(request.out);
}

void learn_orb_words(const Request& request) {
    VocabularyLearner learner(request.seed);
    OrbExtractor extract(request.features);
    learn_with(learner, request.words.value_or(5000), request,
               [&](const cv::Mat& image) { learner.add(extract(as_analysed(image)).descriptors); });
    fmt::print("Wrote {0}. Use it with: --set words.orb={1} --set words.vocabulary={0}\n", request.out,
               request.features);
}

void learn_patch_words(const Request& request) {
    if (request.words > PatchVocabulary::max_size) {
        throw WrongCall(fmt::format("with --from, --words is at most {}", PatchVocabulary::max_size));
    }
    PatchLearner learner(PatchDescriber{request.from}, request.seed);
    learn_with(learner, request.words.value_or(128), request, [&](const cv::Mat& image) { learner.add(image); });
    fmt::print(
        "Wrote {0}. Use it with: --swap words=features.learned --set words.model={1} --set words.vocabulary={0}\n",
        request.out, request.from);
}

void learn(const Request& request) {
    check_output(request.out);
    // A wrong file is better found now than after an hour spent on those before it.
    for (const std::string& footage : request.footage) {
        if (common::is_stored_footage(footage) || fs::is_directory(footage))
            common::open_footage(footage, 0, request.stride);
    }
    if (request.from.empty()) {
        learn_orb_words(request);
    } else {
        learn_patch_words(request);
    }
}

void add_options(CLI::App& app, Request& request) {
    app.add_option("FOOTAGE", request.footage, "Videos, recordings or bags (FILE#/topic), folders of images, or images")
        ->required()
        ->check(common::absence_of);
    app.add_option("--out", request.out, "The vocabulary file to create")->required()->type_name("FILE");
    auto* from = app.add_option("--from", request.from, "A ResNet-18 as safetensors, for the words of features.learned")
                     ->check(CLI::ExistingFile);
    app.add_option("--words", request.words, "How many words to learn: 5000, or 128 with --from")
        ->check(CLI::Range(1, 50'000));
    app.option_defaults()->always_capture_default();
    app.add_option("--features", request.features, "The most ORB features to take from a frame")
        ->excludes(from)
        ->check(CLI::Range(1, 10'000));
    app.add_option("--stride", request.stride, "Use one frame in this many")->check(CLI::Range(1, 1'000'000));
    app.add_option("--seed", request.seed, "The same footage and seed give the same file");
}

}  // namespace
}  // namespace wrasse::features

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): CLI11 throws here only for a faulty option
    wrasse::features::Request request;
    CLI::App app("Learns a vocabulary of visual words from footage.", "wrasse vocabulary");
    add_options(app, request);
    return wrasse::common::run_tool(app, argc, argv, [&] { learn(request); });
}
