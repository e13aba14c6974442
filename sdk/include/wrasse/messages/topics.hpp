#pragma once

#include <wrasse/messages/words.hpp>

namespace wrasse {

struct Topics {
    Words words{};
    Array<std::uint8_t> labels{};     ///< The topic of each word
    Array<float> distribution{};      ///< The image's share of each of the K topics
    double perplexity = 0;            ///< Of the words, under the model as it stood before it learned from them
    Array<float> word_given_topic{};  ///< The model now: P(word w | topic k) is at [w * K + k]
};
WRASSE_MESSAGE(Topics, "wrasse_msgs/Topics", "One image as a mixture of topics", words, labels, distribution,
               perplexity, word_given_topic);

}  // namespace wrasse
