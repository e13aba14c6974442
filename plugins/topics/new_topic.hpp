#pragma once

#include "labelled_frame.hpp"
#include "random.hpp"

#include <span>
#include <vector>

namespace wrasse::topics {

/// Some recent words, cell by cell, and how well the present topics explain each.
class Recent {
public:
    /// `explained` is P(word | its neighbourhood) for each of the frame's words. The frame must outlive this.
    void add(const LabelledFrame& frame, std::span<const float> explained);

    /// The cells, numbered through all frames in turn, that should start a new topic. Mostly there are none.
    ///
    /// As in a Chinese restaurant, one neighbourhood sits down at an empty table and the others choose whether to join
    /// it. But real ground never quite fits the model, so under that process alone the number of tables rises for as
    /// long as the dive lasts. Here each word pays `price` nats to change tables, which no amount of data wears down.
    std::vector<bool> founders(std::size_t vocabulary, double price, Random& random) const;

private:
    struct Cell {
        std::span<const Word> words;
        std::size_t first;                ///< Of its words in `rarity_`.
        std::array<std::size_t, 5> near;  ///< Itself and those beside it; itself again where there is none.
    };

    double around(const Cell& cell, std::span<const double> values) const;
    std::size_t choose_host(Random& random) const;
    std::vector<double> gains(const std::vector<bool>& seated, std::size_t vocabulary) const;

    std::vector<Cell> cells_;
    std::vector<float> rarity_;  ///< 1 / P(word | its neighbourhood)
};

}  // namespace wrasse::topics
