#include "word_records.hpp"

#include <algorithm>

namespace wrasse::summary {

void WordRecords::update(const View& view) {
    if (view.words.empty()) return;
    std::vector<float> records(shares.begin(), shares.end());
    records.resize(std::max<std::size_t>(records.size(), std::ranges::max(view.words) + 1));
    std::vector<double> sums(totals.begin(), totals.end());
    sums.resize(records.size());
    for (std::size_t i = 0; i < view.words.size(); ++i) {
        sums[view.words[i]] += view.shares[i];
        records[view.words[i]] = std::max(records[view.words[i]], view.shares[i]);
    }
    shares = records;
    totals = sums;
    ++views;
}

double WordRecords::excess(const View& view) const {
    // Familiar ground often breaks the records of its common words, a still view wavers, and any word may turn up once
    // by chance.
    constexpr double times_mean = 80;
    constexpr double times_record = 1.3;
    const double one_word = 1.0 / view.word_count;
    double sum = 0;
    for (std::size_t i = 0; i < view.words.size(); ++i) {
        const std::size_t id = view.words[i];
        const bool seen = id < std::min(shares.size(), totals.size());
        const double usual = seen ? std::max(times_record * shares[id], times_mean * totals[id] / views) : 0;
        sum += std::max(0.0, view.shares[i] - usual - one_word);
    }
    return sum;
}

}  // namespace wrasse::summary
