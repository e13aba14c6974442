/// The program `wrasse` on the shipped graph explore-video, against a loop of stock parts that does the same work.
#include "bench/comparison.hpp"
#include "bench/gibbs/scalar_lda.hpp"
#include "plugins/features_orb/scenes.hpp"
#include "plugins/features_orb/stock_orb.hpp"
#include "support/program.hpp"

#include <wrasse/messages/speed.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/messages/topics.hpp>

#include <nlohmann/json.hpp>

#include <chrono>

namespace wrasse::bench {
namespace {

constexpr int max_features = 1000;

struct Outcome {
    double cpu_seconds = 0;
    double wall_seconds = 0;
    std::size_t frames = 0;
    std::string record{};  ///< run.json
};

std::size_t frames_reported(const std::filesystem::path& run_folder) {
    if (!exists(run_folder / "report.html")) throw std::runtime_error("a run wrote no report");
    return std::ranges::count(testing::read_file(run_folder / "explore.csv"), '\n') - 1;
}

/// The whole process counts: its start, loading the plugins, reading the footage and writing the report.
Outcome run_graph(const std::string& footage, const std::vector<std::string>& settings) {
    const testing::TemporaryFolder folder;
    std::vector<std::string> call{"run", "explore-video", "--out", folder / "run", "--set", "camera.uri=" + footage};
    for (const std::string& setting : settings) call.insert(call.end(), {"--set", setting});
    const auto start = std::chrono::steady_clock::now();
    const testing::Exit exit = testing::run_wrasse(call);
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
    if (exit.status != 0) throw std::runtime_error(exit.err);
    return {exit.cpu_seconds, wall.count(), frames_reported(folder / "run"),
            testing::read_file(folder / "run/run.json")};
}

/// The scalar sampler, with the parameters that a run gave to topics.online_lda.
class StockTopics {
public:
    StockTopics(const nlohmann::json& params, std::size_t vocabulary)
        : count_{params.at("count")},
          refinement_{params.at("refinement")},
          idle_slices_{params.at("idle_slices")},
          model_{vocabulary,
                 count_,
                 {.priors = {params.at("alpha"), params.at("beta")},
                  .sweeps = params.at("sweeps"),
                  .recency = params.at("recency"),
                  .newest_share = params.at("newest_share")},
                 640,
                 480,
                 params.at("cell_px")} {}

    Topics operator()(const Words& words) {
        model_.add({words.ids, words.x, words.y});
        model_.refine(refinement_ * words.ids.size());
        std::vector<topics::Label> labels(words.ids.size());
        std::vector<float> word_given_topic(words.vocabulary_size * count_);
        model_.labels(labels);
        model_.word_given_topic(word_given_topic);
        Topics message{words, labels, model_.distribution(), model_.perplexity(), word_given_topic};
        model_.refine(idle_slices_ * topics::words_in_a_slice);
        return message;
    }

private:
    std::size_t count_;
    double refinement_;
    std::size_t idle_slices_;
    ScalarLda model_;
};

Words stock_words(const cv::Mat& image, const features::Vocabulary& vocabulary) {
    std::vector<std::uint16_t> ids;
    std::vector<float> x, y, size;
    for (const features::OrbWord& word : testing::stock_words(testing::grey_of(image), vocabulary, max_features)) {
        ids.push_back(word.id);
        x.push_back(word.x);
        y.push_back(word.y);
        size.push_back(word.size);
    }
    return {640, 480, static_cast<std::uint32_t>(vocabulary.size()), 1, ids, x, y, size};
}

/// OpenCV and the scalar sampler. The summary, speed and report have no stock parts, so it calls ours, with no graph.
std::size_t run_stock(const std::vector<Image>& images, const std::string& record) {
    const auto vocabulary = features::Vocabulary::builtin();
    StockTopics learn{nlohmann::json::parse(record).at("nodes").at("explore/topics").at("params"), vocabulary.size()};
    Harness summary{"summary.extremum"};
    Harness speed{"speed.from_surprise"};
    Harness report{"report.exploration"};
    report.set_run_record(record);
    Time time{};
    for (const Image& image : images) {
        const Topics topics = learn(stock_words(as_mat(image), vocabulary));
        const auto surprise = summary.clear().feed("topics", topics, time).last<Surprise>("surprise");
        report.put("image", image, time)
            .put("topics", topics, time)
            .put("surprise", surprise, time)
            .put("summary", summary.last<Summary>("summary"), time)
            .feed("speed", speed.clear().feed("surprise", surprise, time).last<Speed>("speed"), time);
        time += 1s;  // As video.source times a folder's images.
    }
    return frames_reported(report.stop().folder());
}

void race() {
    cv::setNumThreads(0);
    Comparison comparison{"explore", "CPU ms a frame"};
    for (const auto& [name, frames] : testing::scenes({"reef/demo_input.mp4", "wreck/frames"}, 100, 1)) {
        const testing::TemporaryFolder footage;
        std::vector<Image> images;
        for (const cv::Mat& frame : frames) {
            testing::write_image(footage / fmt::format("{}.p{}m", images.size(), frame.channels() == 3 ? 'p' : 'g'),
                                 frame);
            images.push_back(as_image(std::vector(frame.datastart, frame.dataend), frame.size(), frame.channels()));
        }
        const auto cost = [&](const Outcome& outcome) {
            if (outcome.frames != images.size()) throw std::runtime_error("a run did not report every frame");
            return 1e3 * outcome.cpu_seconds / outcome.frames;
        };
        Outcome ours;
        const auto graph = [&] {
            ours = run_graph(footage.path(),
                             {"words.texture=false", "words.colour=false", fmt::format("words.orb={}", max_features)});
            return cost(ours);
        };
        const auto stock = [&] {
            Outcome theirs;
            theirs.cpu_seconds = cpu_seconds([&] { theirs.frames = run_stock(images, ours.record); });
            return cost(theirs);
        };
        comparison.compare(name, graph, {{"stock", stock}}, 3);
    }
}

void time_default_graph() {
    fmt::print("\n{:<36} {:>7} {:>8} {:>8} {:>11}\n", "defaults, from file to report", "frames", "CPU s", "wall s",
               "frames a s");
    for (const char* clip : {"reef/demo_input.mp4", "reef/reef_clip.mp4"}) {
        std::array<Outcome, 3> runs;
        for (Outcome& run : runs) run = run_graph(absolute(testing::data_folder() / clip), {});
        std::ranges::sort(runs, {}, &Outcome::cpu_seconds);
        const Outcome& median = runs[1];
        fmt::print("{:<36} {:>7} {:>8.2f} {:>8.2f} {:>11.0f}\n", clip, median.frames, median.cpu_seconds,
                   median.wall_seconds, median.frames / median.wall_seconds);
    }
}

}  // namespace
}  // namespace wrasse::bench

int main() try {
    wrasse::bench::race();
    if (exists(wrasse::testing::data_folder())) wrasse::bench::time_default_graph();
} catch (const std::exception& error) {
    std::fprintf(stderr, "explore: %s\n", error.what());
    return 1;
}
