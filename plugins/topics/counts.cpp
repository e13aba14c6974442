#include "counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <numeric>
#include <stdexcept>

namespace wrasse::topics {

Counts::Counts(std::size_t vocabulary, std::size_t topics) : vocabulary_(vocabulary), topics_(topics) {
    if (vocabulary < 1 || vocabulary > max_vocabulary)
        throw std::invalid_argument(
            fmt::format("a vocabulary must have 1 to {} words, not {}", max_vocabulary, vocabulary));
    if (topics < 1 || topics > max_topics)
        throw std::invalid_argument(fmt::format("a model must have 1 to {} topics, not {}", max_topics, topics));
    rows_ = hwy::AllocateAligned<std::int32_t>(vocabulary * stride());
    if (!rows_) throw std::bad_alloc();
    std::fill_n(rows_.get(), vocabulary * stride(), 0);
}

void Counts::add_topic() {
    Counts wider(vocabulary_, topics_ + 1);
    for (std::size_t word = 0; word < vocabulary_; ++word) std::copy_n(row(word), topics_, wider.row(word));
    wider.totals_ = totals_;
    *this = std::move(wider);
}

std::int64_t Counts::commonest() const {
    std::int64_t most = 0;
    for (std::size_t word = 0; word < vocabulary_; ++word)
        most = std::max(most, std::accumulate(row(word), row(word) + topics_, std::int64_t{0}));
    return most;
}

void Counts::halve() {
    for (std::size_t word = 0; word < vocabulary_; ++word)
        for (std::size_t topic = 0; topic < topics_; ++topic) add(word, topic, -(row(word)[topic] / 2));
}

void Counts::tally(std::span<const Word> words, std::span<const Label> labels, std::int32_t step) {
    // Integers, because neighbouring words mostly share a label and would queue for one floating-point sum.
    Histogram change{};
    for (std::size_t i = 0; i < words.size(); ++i) {
        row(words[i])[labels[i]] += step;
        change[labels[i]] += step;
    }
    for (std::size_t topic = 0; topic < topics_; ++topic) totals_[topic] += change[topic];
}

}  // namespace wrasse::topics
