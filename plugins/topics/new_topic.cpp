#include "new_topic.hpp"

#include "sum_of_logs.hpp"

#include <algorithm>
#include <cmath>

namespace wrasse::topics {

void Recent::add(const LabelledFrame& frame, std::span<const float> explained) {
    const std::size_t base = cells_.size();
    std::size_t first = rarity_.size();
    for (std::size_t i = 0; i < frame.cells().size(); ++i) {
        Cell& cell = cells_.emplace_back(Cell{frame.words(i), first, {}});
        cell.near.fill(base + i);
        for (std::size_t side = 0; const CellIndex beside : frame.cells()[i].beside)
            if (beside != no_cell) cell.near[side++] = base + beside;
        first += cell.words.size();
    }
    for (const float probability : explained) rarity_.push_back(1 / std::max(probability, 1e-30F));
}

std::vector<bool> Recent::founders(std::size_t vocabulary, double price, Random& random) const {
    constexpr int rounds = 4;
    constexpr double least_profit = 150;  // Nats. Less than this turns up by chance, as when a view is seen twice.

    std::vector<bool> seated(cells_.size());
    for (const std::size_t cell : cells_[choose_host(random)].near) seated[cell] = true;
    double profit = 0;
    // The price rises from nothing, since a table of few words predicts too poorly to be worth much.
    for (int round = 0; round < rounds; ++round) {
        std::vector<double> profits = gains(seated, vocabulary);
        for (std::size_t i = 0; i < cells_.size(); ++i)
            profits[i] -= price * round / (rounds - 1) * static_cast<double>(cells_[i].words.size());
        profit = 0;
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            const double total = around(cells_[i], profits);
            seated[i] = total > 0 && profits[i] > 0;
            if (total > 0) profit += total / 5;
        }
        if (profit == 0) break;
    }
    return profit > least_profit ? seated : std::vector<bool>{};
}

double Recent::around(const Cell& cell, std::span<const double> values) const {
    double sum = 0;
    for (const std::size_t near : cell.near) sum += values[near];
    return sum;
}

/// The cell that is explained worst may hold something small and new; any cell may be half of a topic that should
/// split.
std::size_t Recent::choose_host(Random& random) const {
    if (random.below(2) == 0) return random.below(cells_.size());
    std::vector<double> surprisals;
    for (const Cell& cell : cells_) {
        SumOfLogs surprisal;
        for (const float rarity : std::span(rarity_).subspan(cell.first, cell.words.size())) surprisal.add(rarity);
        surprisals.push_back(surprisal.value() / static_cast<double>(cell.words.size()));
    }
    return std::ranges::max_element(cells_, {}, [&](const Cell& cell) { return around(cell, surprisals); }) -
           cells_.begin();
}

/// For each cell, the nats that its words gain from the words of the other cells at the table.
std::vector<double> Recent::gains(const std::vector<bool>& seated, std::size_t vocabulary) const {
    constexpr double least_lean = 0.2;

    std::vector<std::int32_t> table(vocabulary);
    double total = 0;
    double distinct = 0;
    const auto count = [&](const Cell& cell, std::int32_t step) {
        for (const Word word : cell.words) {
            distinct -= table[word] > 0;
            table[word] += step;
            distinct += table[word] > 0;
        }
        total += step * static_cast<double>(cell.words.size());
    };
    for (std::size_t i = 0; i < cells_.size(); ++i)
        if (seated[i]) count(cells_[i], 1);

    std::vector<double> gains(cells_.size());
    for (std::size_t i = 0; i < cells_.size(); ++i) {
        const Cell& cell = cells_[i];
        if (seated[i]) count(cell, -1);
        // Witten and Bell's smoothing: the more varied the table, the more it leans on the present topics.
        const double lean = total > 0 ? std::max(distinct / (distinct + total), least_lean) : 1;
        const double each = (1 - lean) / std::max(total, 1.0);
        SumOfLogs gain;
        for (std::size_t j = cell.first; const Word word : cell.words)
            gain.add(lean + each * table[word] * rarity_[j++]);
        gains[i] = gain.value();
        if (seated[i]) count(cell, 1);
    }
    return gains;
}

}  // namespace wrasse::topics
