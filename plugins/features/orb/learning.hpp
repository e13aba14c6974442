#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "vocabulary.hpp"

namespace wrasse::features {

/// Learns a vocabulary from any number of descriptors in bounded memory. The same input and seed give the same words.
class VocabularyLearner {
public:
    /// The most descriptors that are held: 16 MB, and a hundred for each of 5,000 words.
    static constexpr std::size_t default_capacity = 500'000;

    explicit VocabularyLearner(std::uint64_t seed, std::size_t capacity = default_capacity);

    /// Every descriptor ever added has the same chance of being among those held.
    void add(std::span<const Descriptor> descriptors);

    /// Clusters the descriptors held by k-majority, which is k-means under the Hamming distance.
    /// Throws std::runtime_error if fewer than `size` of them are distinct.
    Vocabulary learn(std::size_t size);

    std::uint64_t seen() const { return seen_; }

private:
    std::vector<Descriptor> draw_distinct(std::size_t count);

    std::mt19937_64 random_;
    std::size_t capacity_;
    std::uint64_t seen_ = 0;
    std::vector<Descriptor> sample_;
};

}  // namespace wrasse::features
