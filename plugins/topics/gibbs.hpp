#pragma once

#include <span>

#include "counts.hpp"
#include "random.hpp"

/// The arithmetic of the model, in vector code that is chosen for the processor at run time.
namespace wrasse::topics {

/// The Dirichlet priors of Eq. 4.
struct Priors {
    double alpha = 0.1;  ///< On the topics of a neighbourhood. Smaller: fewer topics in one place.
    double beta = 1;     ///< On the words of a topic. Smaller: fewer words in one topic.
};

/// Draws a new label for each word in turn from Eq. 4, exactly: every draw sees all the draws before it.
/// `counts` and `neighbourhood` must include these words, and follow their labels. So does `totals`, which stands in
/// for `counts.totals()`, so that threads with different words can share the counts.
void resample(std::span<const Word> words, std::span<Label> labels, Histogram& neighbourhood, Counts& counts,
              double* totals, Priors priors, Random& random);

/// The sum of ln P(word) over words that lie in the given neighbourhood (Eq. 3).
double log_likelihood(std::span<const Word> words, const Histogram& neighbourhood, const Counts& counts, Priors priors);

/// Writes each of those P(word).
void likelihoods(std::span<const Word> words, const Histogram& neighbourhood, const Counts& counts, Priors priors,
                 float* out);

/// Writes P(word | topic) to `out[word * topics + topic]`.
void word_given_topic(const Counts& counts, Priors priors, std::span<float> out);

}  // namespace wrasse::topics
