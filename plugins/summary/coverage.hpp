#pragma once

#include "common/even_sample.hpp"
#include "distance.hpp"
#include "view.hpp"

#include <wrasse/messages/summary.hpp>

#include <functional>

namespace wrasse::summary {

/// How well a summary stands for a whole dive, in bounded memory.
///
/// Past `most` frames it keeps an even sample. That would miss a brief sight, so the worst distance also looks at the
/// frames of highest perplexity, a choice that owes nothing to the summary being judged.
class Coverage {
public:
    /// From the frames to their nearest members.
    struct Gaps {
        double worst = 0;  ///< Eq. 1, which an extremum summary tries to lower.
        double mean = 0;   ///< What k-medoids tries to lower.
    };

    explicit Coverage(std::size_t most) : sample_{most} {}

    /// `summary` is the one after this view.
    void add(const View& view, const Summary& summary);

    std::size_t frames_in_mean() const { return sample_.items().size(); }

    /// Between mixtures of topics, as `model` describes every frame. Nothing unless there are members.
    std::optional<Gaps> in_topics(const Model& model, Distance distance) const;

    /// Hellinger distances between histograms of words, which no topic model can flatter.
    std::optional<Gaps> in_words() const;

private:
    Views members() const;
    Gaps gaps(const std::function<double(const View&)>& gap) const;

    common::EvenSample<View> sample_;
    Views oddest_;
    Summary summary_;
    Views named_;  ///< The summary's members and candidates.
};

}  // namespace wrasse::summary
