/// How OnlineLda adds topics.
#include "new_topic.hpp"
#include "online_lda.hpp"

#include <algorithm>
#include <cmath>

namespace wrasse::topics {

/// With a fixed number of topics any label will do, and puts unused topics to work. In a model that grows, that would
/// swamp a young topic with strangers, so labels are drawn by P(word | topic).
std::vector<Label> OnlineLda::first_labels(std::span<const Word> words) {
    Random random{progress_.random.next()};
    const std::size_t topics = counts_.topics();
    std::vector<Label> labels(words.size());
    if (settings_.most_topics == 0) {
        for (Label& label : labels) label = static_cast<Label>(random.below(topics));
        return labels;
    }
    const double beta = settings_.priors.beta;
    std::vector<double> scales(topics);
    std::vector<double> sums(topics);
    for (std::size_t k = 0; k < topics; ++k) scales[k] = 1 / (counts_.totals()[k] + beta * counts_.vocabulary());
    for (std::size_t i = 0; i < words.size(); ++i) {
        double sum = 0;
        for (std::size_t k = 0; k < topics; ++k) sums[k] = sum += (counts_.row(words[i])[k] + beta) * scales[k];
        const double target = sum * random.uniform();
        labels[i] = std::count_if(sums.begin(), sums.end() - 1, [&](double below) { return below <= target; });
    }
    return labels;
}

void OnlineLda::look_for_new_topic() {
    constexpr std::size_t window = 4096;  // Words. Small frames share a look, which bounds its cost for each word.
    if (progress_.random.below(window / 2) >= newest().words().size()) return;
    std::size_t first = frames().size() - 1;
    while (first > 0 && (first + 1 == frames().size() || seen() - frames()[first].first < window)) --first;

    Recent recent;
    for (std::size_t frame = first; frame < frames().size(); ++frame) {
        const LabelledFrame& labelled = frames()[frame].frame;
        std::vector<float> explained(labelled.words().size());
        for (std::size_t cell = 0, word = 0; cell < labelled.cells().size(); word = labelled.cells()[cell++].end) {
            Histogram neighbourhood;
            gather(frame, cell, neighbourhood);
            likelihoods(labelled.words(cell), neighbourhood, counts_, settings_.priors, &explained[word]);
        }
        recent.add(labelled, explained);
    }
    // Each topic makes every label dearer to state, so the next must be worth more.
    const double price = settings_.price * std::log(counts_.topics() + 1);
    const std::vector<bool> founders = recent.founders(counts_.vocabulary(), price, progress_.random);
    if (!founders.empty()) found_topic(first, founders);
}

void OnlineLda::found_topic(std::size_t first_frame, const std::vector<bool>& cells) {
    const auto topic = static_cast<Label>(counts_.topics());
    counts_.add_topic();
    frame_bytes_ = 0;
    for (Stored& stored : progress_.frames) {
        stored.frame.set_topics(counts_.topics());
        frame_bytes_ += stored.frame.bytes();
    }
    auto joins = cells.begin();
    for (std::size_t frame = first_frame; frame < frames().size(); ++frame) {
        LabelledFrame& labelled = progress_.frames[frame].frame;
        for (std::size_t cell = 0; cell < labelled.cells().size(); ++cell) {
            if (!*joins++) continue;
            Histogram change{};
            labelled.relabel(cell, change, [&](std::span<const Word> words, std::span<Label> labels) {
                counts_.remove(words, labels);
                for (Label& label : labels) {
                    --change[label];
                    ++change[label = topic];
                }
                counts_.add(words, labels);
            });
        }
    }
    for (int pass = 0; pass < settings_.sweeps; ++pass)
        for (std::size_t frame = first_frame; frame < frames().size(); ++frame) refine_frame(frame);
    retire_to_fit();
}

}  // namespace wrasse::topics
