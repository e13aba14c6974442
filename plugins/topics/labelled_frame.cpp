#include "labelled_frame.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace wrasse::topics {

LabelledFrame::LabelledFrame(std::vector<Cell> cells, std::vector<Word> words, std::vector<Label> labels,
                             std::size_t topics)
    : cells_(std::move(cells)), words_(std::move(words)), labels_(std::move(labels)) {
    is_halved_ = is_worth_halving(words_.size(), cells_.size());
    for (std::size_t cell = 0; is_halved_ && cell < cells_.size(); ++cell)
        is_halved_ = std::ranges::is_partitioned(this->words(cell), in_first_half);
    set_topics(topics);
}

void LabelledFrame::set_topics(std::size_t topics) {
    topics_ = topics;
    tally_at_.assign(cells_.size(), no_tally);
    std::uint16_t tallied = 0;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell)
        if (size(cell) >= (topics >= 64 ? topics / 2 : topics) &&
            size(cell) <= std::numeric_limits<std::uint16_t>::max())
            tally_at_[cell] = tallied++;
    tallies_ = std::vector<std::uint16_t>(tallied * topics);
    for (std::size_t cell = 0; cell < cells_.size(); ++cell)
        if (tally_at_[cell] != no_tally)
            for (std::size_t i = begin(cell); i < cells_[cell].end; ++i)
                ++tallies_[tally_at_[cell] * topics + labels_[i]];
}

std::size_t LabelledFrame::bytes() const {
    return sizeof(*this) + heap_bytes(cells_) + heap_bytes(words_) + heap_bytes(labels_) + heap_bytes(tally_at_) +
           heap_bytes(tallies_);
}

}  // namespace wrasse::topics
