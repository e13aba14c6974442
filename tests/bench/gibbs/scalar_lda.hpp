/// The `scalar` peer: the model of topics::OnlineLda in pixel coordinates, doing the same work with plain loops.
#pragma once

#include "online_lda.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace wrasse::bench {

class ScalarLda {
public:
    /// For positions within `width` by `height`. It keeps every word, whatever `settings.memory` says.
    ScalarLda(std::size_t vocabulary, std::size_t topics, const topics::Settings& settings, int width, int height,
              int cell = 64)
        : settings_{settings},
          topics_{topics},
          smoothing_{static_cast<float>(vocabulary * settings.priors.beta)},
          side_{cell},
          columns_{(width + cell - 1) / cell},
          rows_{(height + cell - 1) / cell},
          random_{settings.seed},
          counts_(vocabulary * topics),
          totals_(topics),
          neighbourhood_(topics),
          factors_(topics),
          cumulative_(topics) {}

    void add(const topics::Observation& observation) {
        const std::size_t size = observation.words.size();
        const std::size_t first = cells_.size();
        cells_.resize(first + frame_cells(), {.tally = std::vector<int>(topics_)});
        newest_.clear();
        for (std::size_t i = 0; i < size; ++i) {
            const std::size_t index = first + static_cast<int>(observation.y[i]) / side_ * columns_ +
                                      static_cast<int>(observation.x[i]) / side_;
            Cell& cell = cells_.at(index);
            newest_.emplace_back(index, cell.words.size());
            cell.words.push_back(observation.words[i]);
            cell.labels.push_back(random_.below(topics_));
            ++cell.tally[cell.labels.back()];
        }
        firsts_.push_back(words_);
        words_ += size;
        count_from(first, 1);
        for (int pass = 0; pass < settings_.sweeps; ++pass) sweep(first);
        count_from(first, -1);
        perplexity_ = perplexity_from(first, size);
        count_from(first, 1);
    }

    void refine(std::size_t words) {
        for (std::size_t done = 0; done < words && words_ > 0;) {
            std::size_t frame = firsts_.size() - 1;
            if (random_.uniform() >= settings_.newest_share) {
                const std::size_t word = std::pow(random_.uniform(), 1 / settings_.recency) * words_;
                frame = std::ranges::upper_bound(firsts_, word) - firsts_.begin() - 1;
            }
            const std::size_t start = random_.below(frame_cells());
            const std::size_t enough = std::min(words, done + topics::words_in_a_visit);
            for (std::size_t i = 0; i < frame_cells() && done < enough; ++i) {
                done += resample(frame * frame_cells() + (start + i) % frame_cells());
            }
        }
    }

    void sweep(std::size_t first_cell = 0) {
        for (std::size_t index = first_cell; index < cells_.size(); ++index) resample(index);
    }

    void labels(std::span<topics::Label> out) const {
        std::ranges::transform(newest_, out.begin(), [&](auto at) { return cells_[at.first].labels[at.second]; });
    }

    std::vector<float> distribution() const {
        std::vector<float> shares(topics_, alpha());
        for (const Cell& cell : std::span{cells_}.last(frame_cells())) {
            for (std::size_t k = 0; k < topics_; ++k) shares[k] += cell.tally[k];
        }
        for (float& share : shares) share /= newest_.size() + topics_ * alpha();
        return shares;
    }

    void word_given_topic(std::span<float> out) {
        for (std::size_t k = 0; k < topics_; ++k) factors_[k] = 1 / (totals_[k] + smoothing_);
        for (std::size_t row = 0; row < counts_.size(); row += topics_) {
            for (std::size_t k = 0; k < topics_; ++k) out[row + k] = (counts_[row + k] + beta()) * factors_[k];
        }
    }

    double perplexity() const { return perplexity_; }
    double stored_perplexity() { return perplexity_from(0, words_); }

private:
    struct Cell {
        std::vector<topics::Word> words{};
        std::vector<topics::Label> labels{};
        std::vector<int> tally{};
    };

    float alpha() const { return static_cast<float>(settings_.priors.alpha); }
    float beta() const { return static_cast<float>(settings_.priors.beta); }
    std::size_t frame_cells() const { return columns_ * rows_; }

    void count_from(std::size_t first, int step) {
        for (const Cell& cell : std::span{cells_}.subspan(first)) {
            for (std::size_t i = 0; i < cell.words.size(); ++i) {
                counts_[cell.words[i] * topics_ + cell.labels[i]] += step;
                totals_[cell.labels[i]] += step;
            }
        }
    }

    void update_factor(std::size_t k) { factors_[k] = (neighbourhood_[k] + alpha()) / (totals_[k] + smoothing_); }

    void gather(std::size_t index) {
        neighbourhood_ = cells_[index].tally;
        const auto include = [&](bool exists, std::size_t other) {
            if (!exists) return;
            for (std::size_t k = 0; k < topics_; ++k) neighbourhood_[k] += cells_[other].tally[k];
        };
        const int column = index % columns_;
        const int row = index / columns_ % rows_;
        include(column > 0, index - 1);
        include(column + 1 < columns_, index + 1);
        include(row > 0, index - columns_);
        include(row + 1 < rows_, index + columns_);
        include(index >= frame_cells(), index - frame_cells());
        include(index + frame_cells() < cells_.size(), index + frame_cells());
        for (std::size_t k = 0; k < topics_; ++k) update_factor(k);
    }

    float accumulate(topics::Word word) {
        const int* row = &counts_[word * topics_];
        const float prior = beta();
        float total = 0;
        for (std::size_t k = 0; k < topics_; ++k) cumulative_[k] = total += (row[k] + prior) * factors_[k];
        return total;
    }

    std::size_t resample(std::size_t index) {
        Cell& cell = cells_[index];
        if (!cell.words.empty()) gather(index);
        for (std::size_t i = 0; i < cell.words.size(); ++i) {
            const auto count = [&](std::size_t k, int step) {
                counts_[cell.words[i] * topics_ + k] += step;
                totals_[k] += step;
                neighbourhood_[k] += step;
                cell.tally[k] += step;
                update_factor(k);
            };
            count(cell.labels[i], -1);
            const float target = accumulate(cell.words[i]) * static_cast<float>(random_.uniform());
            std::size_t k = 0;
            while (k + 1 < topics_ && cumulative_[k] <= target) ++k;
            cell.labels[i] = k;
            count(k, 1);
        }
        return cell.words.size();
    }

    double perplexity_from(std::size_t first, std::size_t words) {
        double sum = 0;
        for (std::size_t index = first; index < cells_.size(); ++index) {
            gather(index);
            float size = topics_ * alpha();
            for (const int count : neighbourhood_) size += count;
            for (const topics::Word word : cells_[index].words) sum += std::log(accumulate(word) / size);
        }
        return words == 0 ? 1 : std::exp(-sum / words);
    }

    topics::Settings settings_;
    std::size_t topics_;
    float smoothing_;
    int side_;
    int columns_;
    int rows_;
    topics::Random random_;
    std::vector<int> counts_;
    std::vector<int> totals_;
    std::vector<int> neighbourhood_;
    std::vector<float> factors_;
    std::vector<float> cumulative_;
    std::vector<Cell> cells_;                                  ///< Frame by frame, then row by row.
    std::vector<std::size_t> firsts_;                          ///< How many words came before each frame.
    std::vector<std::pair<std::size_t, std::size_t>> newest_;  ///< The cell and place of each newest word.
    std::size_t words_ = 0;
    double perplexity_ = 1;
};

}  // namespace wrasse::bench
