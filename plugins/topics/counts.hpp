#pragma once

#include <hwy/aligned_allocator.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace wrasse::topics {

using Word = std::uint16_t;
using Label = std::uint8_t;

inline constexpr std::size_t max_topics = 256;
inline constexpr std::size_t max_vocabulary = 65536;

/// Rows of counts are padded to a multiple of this many topics, so that they are whole vectors.
inline constexpr std::size_t row_multiple = 8;

/// A number of words for each topic.
using Histogram = std::array<std::int32_t, max_topics>;

/// All that the model has learned: how often each word has been given each topic.
class Counts {
public:
    /// Throws std::invalid_argument unless both sizes are at least 1 and within the limits above.
    Counts(std::size_t vocabulary, std::size_t topics);

    std::size_t vocabulary() const { return vocabulary_; }
    std::size_t topics() const { return topics_; }
    std::size_t stride() const { return padded(topics_); }
    std::size_t bytes() const { return bytes_with(topics_); }
    std::size_t bytes_with(std::size_t topics) const { return vocabulary_ * padded(topics) * sizeof(std::int32_t); }

    /// Appends a topic that has no words.
    void add_topic();

    /// The counts of one word, `stride()` long and aligned for vectors. Whoever changes them updates `totals()` too.
    std::int32_t* row(std::size_t word) { return rows_.get() + word * stride(); }
    const std::int32_t* row(std::size_t word) const { return rows_.get() + word * stride(); }

    /// The sum of each topic's counts: whole numbers, which a double holds exactly up to 2^53.
    double* totals() { return totals_.data(); }
    const double* totals() const { return totals_.data(); }

    void add(std::size_t word, std::size_t topic, std::int32_t count) {
        row(word)[topic] += count;
        totals_[topic] += count;
    }
    void add(std::span<const Word> words, std::span<const Label> labels) { tally(words, labels, 1); }
    void remove(std::span<const Word> words, std::span<const Label> labels) { tally(words, labels, -1); }

    /// How often the commonest word has been seen. However words are relabelled, no count can exceed this.
    std::int64_t commonest() const;

    /// Halves every count, rounding up so that what was seen once stays seen.
    void halve();

private:
    static std::size_t padded(std::size_t topics) { return (topics + row_multiple - 1) / row_multiple * row_multiple; }

    void tally(std::span<const Word> words, std::span<const Label> labels, std::int32_t step);

    std::size_t vocabulary_;
    std::size_t topics_;
    hwy::AlignedFreeUniquePtr<std::int32_t[]> rows_;
    std::array<double, max_topics> totals_{};
};

}  // namespace wrasse::topics
