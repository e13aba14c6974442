#pragma once

#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "counts.hpp"
#include "gibbs.hpp"
#include "grid.hpp"
#include "labelled_frame.hpp"
#include "random.hpp"

namespace wrasse::topics {

inline constexpr std::size_t max_frame_words = 1 << 20;
inline constexpr std::size_t max_memory = std::size_t{2048} << 20;

/// Refinement stays in one frame for this many words, about a neighbourhood, to repay the cost of fetching it.
inline constexpr std::size_t words_in_a_visit = 256;

/// Idle time is used this many words at a time: under a millisecond with any number of topics.
inline constexpr std::size_t words_in_a_slice = 8192;

struct Settings {
    Priors priors{};
    int sweeps = 4;                 ///< Passes over a frame's cells when it arrives.
    double recency = 2;             ///< The a of Beta(a, 1). 1 refines all stored words alike.
    double newest_share = 0.25;     ///< The share of `refine` that goes to the newest frame.
    std::size_t memory = 32 << 20;  ///< Bytes for the whole model. The newest two frames stay even if they exceed it.
    std::uint64_t seed = 0;
    std::size_t most_topics = 0;  ///< Topics are added as the words call for them, up to this many. 0 for none.
    double price = 0.4;           ///< Each word of a new topic must gain this many times ln(K + 1) nats by it.
};

/// The words of one frame. Positions and the side of a cell are in one unit: pixels, or metres over the sea floor.
struct Observation {
    std::span<const Word> words;
    std::span<const float> x;
    std::span<const float> y;
    float cell = 64;
};

/// The online spatiotemporal LDA of Girdhar, Giguère and Dudek (ISER 2012), section 2.2.
///
/// A word's neighbourhood is its cell, the four cells beside it, and the same cell in the frames before and after.
/// When memory is full the oldest frame retires: its labels are final, and its words stay in the counts.
class OnlineLda {
public:
    struct Stored {
        std::uint64_t first;  ///< How many words came before it.
        LabelledFrame frame;
    };

    /// All that the future depends on, besides the counts and the settings.
    struct Progress {
        Random random;
        std::deque<Stored> frames{};
        std::vector<Grid::Place>
            places{};    ///< Of the last frame's cells. Empty if the next does not follow on from it.
        float side = 0;  ///< Of those cells.
    };

    /// Starts from `counts`: empty ones, or those of an earlier dive. Throws if they alone exceed the memory.
    OnlineLda(Counts counts, const Settings& settings) : OnlineLda(std::move(counts), settings, {{settings.seed}}) {}

    /// Carries on from another model's `counts()` and `progress()`. It has no newest frame until the next `add`.
    OnlineLda(Counts counts, const Settings& settings, Progress progress);

    /// Learns from the next frame, in time proportional to its words. If it throws, the model is unchanged.
    void add(const Observation& observation);

    /// Says that positions from now on have nothing to do with those so far, as when the image changes size.
    void cut() { progress_.places.clear(); }

    /// Relabels about this many stored words, mostly recent ones (Algorithm 1), and returns how many it did.
    std::size_t refine(std::size_t words);

    /// Relabels every stored word once, oldest first.
    void sweep();

    /// The newest frame's labels, in the order in which its words were given.
    void labels(std::span<Label> out) const;

    /// The newest frame's share of each topic, smoothed by alpha. Uniform if it had no words.
    std::vector<float> distribution() const;

    /// The perplexity of the newest frame's words under the topics as they were before it came. 1 if it had no words.
    double perplexity() const { return perplexity_; }

    /// The perplexity of all stored words under the topics as they are now.
    double stored_perplexity() const;

    /// Writes P(word | topic) to `out[word * topics + topic]`.
    void word_given_topic(std::span<float> out) const { topics::word_given_topic(counts_, settings_.priors, out); }

    const Counts& counts() const { return counts_; }
    const Progress& progress() const { return progress_; }
    std::size_t stored_words() const { return frames().empty() ? 0 : seen() - frames().front().first; }

    /// The memory that the stored words take, with their cells and frames. The counts take the rest of the budget.
    std::size_t stored_bytes() const { return frame_bytes_ + heap_bytes(progress_.places) + heap_bytes(slots_); }

private:
    enum class Half { first, second, both };  ///< Of the vocabulary.

    const std::deque<Stored>& frames() const { return progress_.frames; }
    const LabelledFrame& newest() const { return frames().back().frame; }
    std::uint64_t seen() const { return frames().empty() ? 0 : frames().back().first + newest().words().size(); }

    void store(std::span<const Word> words, const Grid& grid);
    std::vector<Label> first_labels(std::span<const Word> words);
    void look_for_new_topic();
    void found_topic(std::size_t first_frame, const std::vector<bool>& cells);
    void retire_to_fit();
    void make_headroom(std::size_t words);
    void gather(std::size_t frame, std::size_t cell, Histogram& neighbourhood) const;
    std::size_t refine_cell(std::size_t frame, std::size_t cell, Half half, double* totals, Random& random);
    std::size_t refine_cell(std::size_t frame, std::size_t cell) {
        return refine_cell(frame, cell, Half::both, counts_.totals(), progress_.random);
    }
    void refine_frame(std::size_t frame);
    void refine_frame_in_halves(std::size_t frame);
    double frame_log_likelihood(std::size_t frame) const;

    Settings settings_;
    Counts counts_;
    Progress progress_;
    std::vector<std::uint32_t> slots_;  ///< Where each word of the newest frame is stored. Empty frames are not stored.
    double perplexity_ = 1;
    std::size_t frame_bytes_ = 0;
    std::int64_t headroom_ = 0;  ///< How many more words are sure not to overflow a count.
};

}  // namespace wrasse::topics
