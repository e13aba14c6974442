#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "vocabulary.hpp"

namespace wrasse::features {

/// Exact nearest-word search by Hamming distance.
///
/// The words are stored bit-sliced: a row holds one bit of each of 512 words, so that one logic instruction works on
/// as many words as a vector has bits. For a descriptor d and a word w,
///
///     distance(d, w) + ones(d) = ones(w) + 2 ones(d & ~w),
///
/// so the nearest word has the least right-hand side, and only the rows where d has a one need adding up.
class WordIndex {
public:
    struct alignas(64) Row {
        std::array<std::uint64_t, 8> bits{};
    };
    /// A number below 1,024 for each of 512 words, lowest binary digit first.
    using Numbers = std::array<Row, 10>;
    struct Block {
        std::array<Row, descriptor_bits + 1> zeros;  ///< ~w. The last row is blank, to pad a list of rows with.
        Numbers ones;                                ///< ones(w)
        Row occupied;                                ///< The last block need not be full.
    };

    explicit WordIndex(const Vocabulary& vocabulary);

    /// The id of the word nearest to each descriptor. Of equally near words, the lowest id wins.
    std::vector<std::uint16_t> nearest(std::span<const Descriptor> descriptors) const;

private:
    std::vector<Block> blocks_;
};

}  // namespace wrasse::features
