#include "labelling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wrasse::common {
namespace {

constexpr int sweeps = 12;
constexpr float alpha = 0.1F;

std::size_t choose(const std::vector<float>& weights, std::mt19937_64* random) {
    if (random != nullptr) return std::discrete_distribution<std::size_t>{weights.begin(), weights.end()}(*random);
    return std::ranges::max_element(weights) - weights.begin();
}

}  // namespace

int cell_along(double position, double length, int cells) {
    return static_cast<int>(std::fmin(std::fmax(position / length * cells, 0), cells - 1));
}

Labelling::Labelling(const Topics& frame, const Topics& latest, std::mt19937_64* random)
    : topics_(latest.distribution.size()) {
    const Words& words = frame.words;
    if (topics_ == 0 || words.width == 0 || words.height == 0) return;
    const double side = cell_side * std::max(words.width, words.height);
    columns_ = std::max(static_cast<int>(words.width / side), 1);
    rows_ = std::max(static_cast<int>(words.height / side), 1);

    const std::size_t count = std::min({words.ids.size(), words.x.size(), words.y.size(), frame.labels.size()});
    for (std::size_t i = 0; i < count; ++i) {
        cells_.push_back(cell_along(words.y[i], words.height, rows_) * columns_ +
                         cell_along(words.x[i], words.width, columns_));
        labels_.push_back(std::min<std::size_t>(frame.labels[i], topics_ - 1));
    }
    const auto is_known = [&](std::uint16_t id) { return id < latest.word_given_topic.size() / topics_; };
    if (words.vocabulary == latest.words.vocabulary && std::ranges::all_of(words.ids, is_known)) {
        infer(words, latest.word_given_topic, random);
    }
}

void Labelling::infer(const Words& words, std::span<const float> word_given_topic, std::mt19937_64* random) {
    std::vector<float> counts(topics_ * columns_ * rows_);
    std::vector<float> weights(topics_);
    for (int sweep = 1; sweep <= sweeps; ++sweep) {
        const std::vector<float> priors = neighbourhoods(counts);
        std::ranges::fill(counts, 0);
        for (std::size_t i = 0; i < labels_.size(); ++i) {
            const std::size_t cell = cells_[i] * topics_;
            const float* likelihoods = &word_given_topic[words.ids[i] * topics_];
            for (std::size_t k = 0; k < topics_; ++k) weights[k] = likelihoods[k] * priors[cell + k];
            const float total = std::reduce(weights.begin(), weights.end());
            if (!(total > 0 && std::isfinite(total))) continue;
            for (std::size_t k = 0; k < topics_; ++k) counts[cell + k] += weights[k] / total;
            if (sweep == sweeps) labels_[i] = choose(weights, random);
        }
    }
}

/// For each cell and topic: alpha, and the counts of that cell and the four beside it.
std::vector<float> Labelling::neighbourhoods(const std::vector<float>& counts) const {
    std::vector<float> sums(counts.size(), alpha);
    for (int cell = 0; cell < columns_ * rows_; ++cell) {
        for (const auto& [dx, dy] : {std::pair{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
            const int x = cell % columns_ + dx;
            const int y = cell / columns_ + dy;
            if (x < 0 || x >= columns_ || y < 0 || y >= rows_) continue;
            for (std::size_t k = 0; k < topics_; ++k)
                sums[cell * topics_ + k] += counts[(y * columns_ + x) * topics_ + k];
        }
    }
    return sums;
}

std::vector<float> Labelling::shares() const {
    std::vector<float> shares(topics_);
    for (const std::uint8_t label : labels_) shares[label] += 1.0F / static_cast<float>(labels_.size());
    return shares;
}

std::vector<Labelling::Patch> Labelling::purest_patches() const {
    std::vector<int> counts(topics_ * columns_ * rows_);
    for (std::size_t i = 0; i < labels_.size(); ++i) ++counts[cells_[i] * topics_ + labels_[i]];

    std::vector<Patch> patches(topics_);
    for (int y = 0; y < rows_; ++y) {
        for (int x = 0; x < columns_; ++x) {
            const auto cell = std::span(counts).subspan((y * columns_ + x) * topics_, topics_);
            const double total = std::reduce(cell.begin(), cell.end(), 4.0);  // A few words alone prove little.
            for (std::size_t k = 0; k < topics_; ++k) {
                const double purity = cell[k] / total;
                if (purity > patches[k].purity) patches[k] = {(x + 0.5) / columns_, (y + 0.5) / rows_, purity};
            }
        }
    }
    return patches;
}

}  // namespace wrasse::common
