#pragma once

#include <wrasse/messages/topics.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace wrasse::summary {

/// What a summary remembers of a frame. It keeps the words, since what they say about topics changes with the model.
struct View {
    std::int64_t time = 0;         ///< Nanoseconds.
    Array<std::uint16_t> words{};  ///< Each distinct word, once.
    Array<float> shares{};         ///< Of each of those words in the frame.
    Array<float> mixture{};        ///< The share of each topic and, last, the share that no topic explains.
    std::uint32_t word_count = 0;  ///< In the frame, repeats included.
    double perplexity = 1;
};
WRASSE_MESSAGE(View, "wrasse_summary/View", "A remembered frame", time, words, shares, mixture, word_count, perplexity);

using Views = std::vector<View>;

/// What the latest message was made of.
struct Shape {
    std::uint64_t topics = 0;  ///< 0 before the first message.
    std::uint64_t vocabulary_size = 0;
    std::uint64_t vocabulary = 0;

    /// Takes on the message's shape. Throws if it has another vocabulary, or contradicts itself. Its number of topics
    /// may differ, since views are described afresh from their words.
    void match(const Topics& message);
};
WRASSE_MESSAGE(Shape, "wrasse_summary/Shape", "The topics and words in use", topics, vocabulary_size, vocabulary);

/// The topic model at one moment.
struct Model {
    Array<float> word_given_topic{};  ///< As in Topics.
    std::uint32_t topic_count = 0;

    /// Finds the mixture of topics that best explains the view's words. Equal words give equal mixtures, so unlike a
    /// sampler's labels these bring no noise into a distance. An empty model leaves the view as it is.
    void describe(View& view) const;
    void describe(Views& views) const;
};
WRASSE_MESSAGE(Model, "wrasse_summary/Model", "A topic model", word_given_topic, topic_count);

Model model_of(const Topics& message);

/// Nothing if the message comes from a frame with no words. One that has no model is taken at its `distribution`.
std::optional<View> view_of(const Topics& message, Time time);

/// The view's mixture over the topics alone.
std::vector<float> topic_shares(const View& view);

}  // namespace wrasse::summary
