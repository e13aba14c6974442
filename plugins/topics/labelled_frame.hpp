#pragma once

#include <array>
#include <span>
#include <vector>

#include "counts.hpp"
#include "grid.hpp"

namespace wrasse::topics {

/// What a vector takes from the heap, with the most that the allocator adds to a block.
template <typename T>
std::size_t heap_bytes(const std::vector<T>& vector) {
    constexpr std::size_t allocator_overhead = 32;
    return vector.capacity() * sizeof(T) + allocator_overhead;
}

/// The vocabulary has two halves, which two threads can relabel at once. Neither has a cache line of the other's
/// counts.
inline bool in_first_half(Word word) { return (word & 8) == 0; }

/// Whether a frame has enough words, and enough in each cell, to repay visiting each cell once for each half.
inline bool is_worth_halving(std::size_t words, std::size_t cells) { return words >= 4096 && words >= 48 * cells; }

/// The words of one frame and their labels, cell by cell. Positions are not kept, only which cells are neighbours.
class LabelledFrame {
public:
    struct Cell {
        std::uint32_t end;  ///< One past its last word.
        std::array<CellIndex, 4> beside;
        CellIndex earlier = no_cell;  ///< The same place in the frame before.
        CellIndex later = no_cell;    ///< The same place in the frame after.
    };

    /// `words` and `labels` are in the order of the cells, none of which is empty.
    LabelledFrame(std::vector<Cell> cells, std::vector<Word> words, std::vector<Label> labels, std::size_t topics);

    const std::vector<Cell>& cells() const { return cells_; }
    const std::vector<Word>& words() const { return words_; }
    const std::vector<Label>& labels() const { return labels_; }
    std::span<const Word> words(std::size_t cell) const { return {words_.data() + begin(cell), size(cell)}; }

    /// Whether it is worth halving, and each cell has the words of the first half first.
    bool is_halved() const { return is_halved_; }

    /// Records that `cell` is at the same place as `later` in the frame after this one.
    void link(CellIndex cell, LabelledFrame& next, CellIndex later) {
        cells_[cell].later = later;
        next.cells_[later].earlier = cell;
    }

    /// Adds the labels of a cell, if there is one, to a histogram.
    void count(CellIndex cell, Histogram& histogram) const {
        if (cell == no_cell) return;
        if (tally_at_[cell] == no_tally) {
            for (const Label label : std::span(labels_.data() + begin(cell), size(cell))) ++histogram[label];
        } else {
            const std::uint16_t* tally = &tallies_[tally_at_[cell] * topics_];
            for (std::size_t k = 0; k < topics_; ++k) histogram[k] += tally[k];
        }
    }

    /// Lets `change(words, labels)` relabel a cell. It must keep `histogram`, which includes the cell, up to date.
    template <typename Change>
    void relabel(std::size_t cell, const Histogram& histogram, Change change) {
        const std::size_t tallied = tally_at_[cell] == no_tally ? 0 : topics_;
        const std::size_t first = tally_at_[cell] * tallied;
        for (std::size_t k = 0; k < tallied; ++k) tallies_[first + k] -= histogram[k];
        change(words(cell), std::span(labels_.data() + begin(cell), size(cell)));
        for (std::size_t k = 0; k < tallied; ++k) tallies_[first + k] += histogram[k];
    }

    /// Makes room for labels below `topics`.
    void set_topics(std::size_t topics);

    std::size_t bytes() const;

private:
    static constexpr std::uint16_t no_tally = 0xffff;

    std::size_t begin(std::size_t cell) const { return cell == 0 ? 0 : cells_[cell - 1].end; }
    std::size_t size(std::size_t cell) const { return cells_[cell].end - begin(cell); }

    std::uint32_t topics_ = 0;
    bool is_halved_ = false;
    std::vector<Cell> cells_;
    std::vector<Word> words_;
    std::vector<Label> labels_;

    /// A cell with at least as many words as there are topics (or half as many, if that is 32 or more) keeps a tally of
    /// its labels. The others are counted when needed, so the cost of a stored word does not grow with the number of
    /// topics.
    std::vector<std::uint16_t> tally_at_;
    std::vector<std::uint16_t> tallies_;
};

}  // namespace wrasse::topics
