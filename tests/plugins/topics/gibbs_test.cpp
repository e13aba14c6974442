#include "gibbs.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <numeric>
#include <vector>

namespace wrasse::topics {
namespace {

/// One cell, beside words that keep their labels. Its own arithmetic is plain and in doubles.
struct Cell {
    std::vector<Word> words;
    Priors priors;
    Counts counts;
    std::vector<Label> labels = std::vector<Label>(words.size());
    Histogram neighbourhood{};

    void count(std::size_t i, int step) {
        counts.add(words[i], labels[i], step);
        neighbourhood[labels[i]] += step;
    }
    void count_all(int step) {
        for (std::size_t i = 0; i < words.size(); ++i) count(i, step);
    }

    double word_given_topic(std::size_t word, std::size_t k) const {
        return (counts.row(word)[k] + priors.beta) / (counts.totals()[k] + counts.vocabulary() * priors.beta);
    }
    double weight(Word word, std::size_t k) const {
        return word_given_topic(word, k) * (neighbourhood[k] + priors.alpha);
    }
    double total_weight(Word word) const {
        double total = 0;
        for (std::size_t k = 0; k < counts.topics(); ++k) total += weight(word, k);
        return total;
    }

    /// A state is the labels as the digits of one number.
    std::size_t states() const { return std::lround(std::pow(counts.topics(), words.size())); }
    std::size_t state() const {
        return std::accumulate(labels.rbegin(), labels.rend(), std::size_t{0},
                               [&](std::size_t high, Label low) { return high * counts.topics() + low; });
    }
    void restart() {
        count_all(-1);
        std::ranges::fill(labels, 0);
        count_all(1);
    }

    /// The joint probability of a state and the words, up to a constant, by the chain rule.
    double joint(std::size_t state) {
        double product = 1;
        count_all(-1);
        for (std::size_t i = 0; i < words.size(); ++i, state /= counts.topics()) {
            labels[i] = state % counts.topics();
            product *= weight(words[i], labels[i]);
            count(i, 1);
        }
        return product;
    }

    /// The probability that one pass of Eq. 4 leads from all labels 0 to a state.
    double transition(std::size_t state) {
        double product = 1;
        restart();
        for (std::size_t i = 0; i < words.size(); ++i, state /= counts.topics()) {
            count(i, -1);
            labels[i] = state % counts.topics();
            product *= weight(words[i], labels[i]) / total_weight(words[i]);
            count(i, 1);
        }
        return product;
    }

    void resample(Random& random) {
        topics::resample(words, labels, neighbourhood, counts, counts.totals(), priors, random);
    }
};

/// Small, uneven counts, so that each word's label matters to the next.
Cell uneven_cell(std::vector<Word> words, std::size_t topics, Priors priors) {
    Cell cell{std::move(words), priors, Counts(3, topics)};
    Random random{topics};
    for (std::size_t k = 0; k < topics; ++k) {
        for (Word word = 0; word < 3; ++word) cell.counts.add(word, k, static_cast<int>(random.below(3)));
        cell.neighbourhood[k] = cell.counts.totals()[k] > 0 && random.below(topics) < 4 ? 1 : 0;
    }
    cell.count_all(1);
    return cell;
}

/// Each test runs on every instruction set that this processor has.
class Sampler : public ::testing::TestWithParam<std::int64_t> {
    void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};
INSTANTIATE_TEST_SUITE_P(On, Sampler, ::testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& test) { return hwy::TargetName(test.param); });

TEST_P(Sampler, MatchesTheEnumeratedPosterior) {
    constexpr int sweeps = 2'000'000;
    Cell cell{{0, 0, 1, 2, 2, 1}, {.alpha = 0.5, .beta = 0.3}, Counts(3, 3)};
    cell.count_all(1);
    std::vector<double> visits(cell.states());
    Random random{1};
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        cell.resample(random);
        ++visits[cell.state()];
    }
    double evidence = 0;
    for (std::size_t state = 0; state < visits.size(); ++state) evidence += cell.joint(state);
    double variation = 0;
    for (std::size_t state = 0; state < visits.size(); ++state) {
        variation += std::abs(visits[state] / sweeps - cell.joint(state) / evidence) / 2;
    }
    EXPECT_LT(variation, 0.01);
}

/// Stricter than the posterior, which an approximate draw with a Metropolis correction would also match.
TEST_P(Sampler, DrawsEachLabelFromEquation4AtEveryRowLength) {
    constexpr int trials = 40'000;
    const auto expect_exact = [](Cell cell) {
        std::vector<double> visits(cell.states());
        Random random{2};
        for (int trial = 0; trial < trials; ++trial) {
            cell.restart();
            cell.resample(random);
            ++visits.at(cell.state());
        }
        // Pearson's test, with rare states pooled with the next.
        double chi_squared = 0, bins = 0, seen = 0, expected = 0;
        for (std::size_t state = 0; state < visits.size(); ++state) {
            seen += visits[state];
            expected += trials * cell.transition(state);
            if (expected < 20) continue;
            chi_squared += (seen - expected) * (seen - expected) / expected;
            ++bins;
            seen = expected = 0;
        }
        EXPECT_LT(chi_squared, bins + 5 * std::sqrt(2 * bins)) << cell.counts.topics() << " topics";
    };
    for (const std::size_t topics : {2, 6, 8, 9, 16, 20, 32}) expect_exact(uneven_cell({1, 1, 2}, topics, {0.1, 0.4}));
    for (const std::size_t topics : {61, 100, 128, 256}) expect_exact(uneven_cell({1, 1}, topics, {0.02, 0.4}));
    expect_exact(uneven_cell({0, 1, 2, 0}, 3, {.alpha = 5, .beta = 0.02}));  // A topic's weight can fall as it grows.
}

TEST_P(Sampler, GivesTheProbabilitiesOfEquation3) {
    for (const std::size_t topics : {1, 3, 8, 13, 256}) {
        std::vector<Word> words(2000);
        for (std::size_t i = 0; i < words.size(); ++i) words[i] = i % 3;
        const Cell cell = uneven_cell(words, topics, {0.1, 0.4});
        const double size = std::accumulate(cell.neighbourhood.begin(), cell.neighbourhood.end(), 0.1 * topics);
        double expected = 0;
        for (const Word word : words) expected += std::log(cell.total_weight(word) / size);
        EXPECT_NEAR(log_likelihood(words, cell.neighbourhood, cell.counts, cell.priors), expected, 0.01);

        std::vector<float> table(3 * topics + 1, -1);
        word_given_topic(cell.counts, cell.priors, table);
        for (std::size_t i = 0; i < 3 * topics; ++i) {
            EXPECT_NEAR(table[i], cell.word_given_topic(i / topics, i % topics), 1e-6);
        }
        EXPECT_EQ(table.back(), -1);
    }
}

}  // namespace
}  // namespace wrasse::topics
