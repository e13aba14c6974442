/// ORB words of a 640 x 480 frame, against OpenCV's ORB followed by its brute-force matcher. One thread each.
#include "bench/comparison.hpp"
#include "plugins/features_orb/scenes.hpp"
#include "plugins/features_orb/stock_orb.hpp"

#include <cstdio>

using namespace wrasse;

int main() try {
    constexpr int max_features = 1000;
    cv::setNumThreads(0);
    const auto vocabulary = features::Vocabulary::builtin();
    features::OrbWords orb_words(vocabulary, max_features);

    bench::Comparison comparison("words", "ms a frame");
    for (auto [name, frames] : testing::scenes(testing::all_footage, 10, 9)) {
        for (cv::Mat& frame : frames) frame = testing::grey_of(frame);
        using Words = std::vector<std::vector<features::OrbWord>>;
        const auto trial = [&frames = frames](Words& words, const auto& find_words) {
            words.clear();
            const double seconds = bench::cpu_seconds([&] {
                for (const cv::Mat& frame : frames) words.push_back(find_words(frame));
            });
            return 1e3 * seconds / frames.size();
        };
        const auto stock = [&](const cv::Mat& frame) { return testing::stock_words(frame, vocabulary, max_features); };
        Words ours, theirs;
        comparison.compare(name, [&] { return trial(ours, std::ref(orb_words)); },
                           {{"stock", [&] { return trial(theirs, stock); }}});
        if (ours != theirs) throw std::runtime_error("the words differ from OpenCV's on " + name);
    }
    std::puts("Every word, with its place and size, is the same as OpenCV's.");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
