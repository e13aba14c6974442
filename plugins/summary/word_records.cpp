#include "word_records.hpp"

#include <algorithm>

namespace wrasse::summary {

void WordRecords::update(const View& view) {
    if (view.words.empty()) return;
    std::vector<float> records(shares.begin(), shares.end());
    records.resize(std::max<std::size_t>(records.size(), std::ranges::max(view.words) + 1));
    for (std::size_t i = 0; i < view.words.size(); ++i) {
        records[view.words[i]] = std::max(records[view.words[i]], view.shares[i]);
    }
    shares = records;
}

double WordRecords::excess(const View& view) const {
    // Familiar ground often beats a record narrowly, and any word may turn up once by chance.
    constexpr float margin = 3;
    const float one_word = 1.0F / view.word_count;
    double sum = 0;
    for (std::size_t i = 0; i < view.words.size(); ++i) {
        const float record = view.words[i] < shares.size() ? shares[view.words[i]] : 0;
        sum += std::max(0.0F, view.shares[i] - margin * record - one_word);
    }
    return sum;
}

}  // namespace wrasse::summary
