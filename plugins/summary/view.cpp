#include "view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>

namespace wrasse::summary {
namespace {

bool are_probabilities(std::span<const float> values) {
    return std::ranges::count_if(values, [](float p) { return p >= 0 && p <= 1; }) == std::ssize(values);
}

void count_words(const Words& frame, View& view) {
    std::vector<std::uint32_t> counts(std::ranges::max(frame.ids) + 1);
    for (const auto id : frame.ids) ++counts[id];
    std::vector<std::uint16_t> words;
    std::vector<float> shares;
    for (std::size_t id = 0; id < counts.size(); ++id) {
        if (counts[id] == 0) continue;
        words.push_back(id);
        shares.push_back(static_cast<float>(counts[id]) / frame.ids.size());
    }
    view.words = words;
    view.shares = shares;
    view.word_count = frame.ids.size();
}

}  // namespace

void Shape::match(const Topics& message) {
    const Words& words = message.words;
    const Shape shape{message.distribution.size(), words.vocabulary_size, words.vocabulary};
    if (shape.topics == 0 || !are_probabilities(message.distribution) || !are_probabilities(message.word_given_topic)) {
        throw std::runtime_error{"the topics' distribution is empty, or a probability is not between 0 and 1"};
    }
    if (!message.word_given_topic.empty() && message.word_given_topic.size() != shape.topics * shape.vocabulary_size) {
        throw std::runtime_error{"word_given_topic must have one value for each topic and each word"};
    }
    if (topics != 0 && (shape.vocabulary_size != vocabulary_size || shape.vocabulary != vocabulary)) {
        throw std::runtime_error{
            fmt::format("the summary is of a vocabulary of {} words (fingerprint {:016x}), but this frame's has {} "
                        "({:016x}): keep the settings of the words, or start a new summary",
                        vocabulary_size, vocabulary, shape.vocabulary_size, shape.vocabulary)};
    }
    *this = shape;
}

void Model::describe(View& view) const {
    if (word_given_topic.empty() || view.words.empty()) return;
    const std::size_t n = view.words.size();
    if (topic_count == 0 || view.shares.size() != n ||
        std::ranges::max(view.words) >= word_given_topic.size() / topic_count) {
        throw std::runtime_error{"a frame has a word that is missing from word_given_topic"};
    }

    // One row for each topic, and a last row in which all words are equally likely. Late in a dive every topic is
    // taken, and three frames of something new cannot win one. That row takes their words, so that they stand out.
    const std::size_t vocabulary_size = word_given_topic.size() / topic_count;
    std::vector<float> likelihoods((topic_count + 1) * n, 1.0F / vocabulary_size);
    const auto row = [&](std::size_t k) { return &likelihoods[k * n]; };
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t k = 0; k < topic_count; ++k) row(k)[i] = word_given_topic[view.words[i] * topic_count + k];
    }

    // Expectation-maximisation from an even mixture. Stopping early shares words evenly among topics that are alike.
    constexpr int iterations = 8;
    constexpr float negligible = 1e-9F;  // Keeps the arithmetic clear of subnormal numbers, which are slow.
    std::vector<float> mixture(topic_count + 1, 1.0F / (topic_count + 1));
    std::vector<float> weights(n);
    for (int iteration = 0; iteration < iterations; ++iteration) {
        std::ranges::fill(weights, 0);
        for (std::size_t k = 0; k < mixture.size(); ++k) {
            std::transform(row(k), row(k) + n, weights.begin(), weights.begin(),
                           [share = mixture[k]](float likelihood, float sum) { return sum + share * likelihood; });
        }
        std::ranges::transform(view.shares, weights, weights.begin(), std::divides{});
        for (std::size_t k = 0; k < mixture.size(); ++k) {
            const float support = std::transform_reduce(weights.begin(), weights.end(), row(k), 0.0F);
            mixture[k] = std::max(negligible, mixture[k] * support);
        }
    }
    view.mixture = mixture;
}

void Model::describe(Views& views) const {
    for (View& view : views) describe(view);
}

Model model_of(const Topics& message) {
    return {message.word_given_topic, static_cast<std::uint32_t>(message.distribution.size())};
}

std::optional<View> view_of(const Topics& message, Time time) {
    View view{.time = time.count(), .perplexity = message.perplexity};
    if (message.word_given_topic.empty()) {
        std::vector<float> mixture(message.distribution.begin(), message.distribution.end());
        mixture.push_back(0);
        view.mixture = mixture;
        return view;
    }
    if (message.words.ids.empty()) return std::nullopt;
    count_words(message.words, view);
    model_of(message).describe(view);
    return view;
}

std::vector<float> topic_shares(const View& view) {
    std::vector<float> shares(view.mixture.begin(), view.mixture.end() - 1);
    const float total = std::reduce(shares.begin(), shares.end());
    for (float& share : shares) share /= total;
    return shares;
}

}  // namespace wrasse::summary
