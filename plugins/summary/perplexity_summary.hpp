#pragma once

#include "view.hpp"

#include <wrasse/messages/summary.hpp>

namespace wrasse::summary {

struct PerplexityState {
    Array<View> members{};
    Array<double> peaks{};
    double usual = 0;
    std::int64_t last_time = 0;
};
WRASSE_MESSAGE(PerplexityState, "wrasse_summary/PerplexityState", "A perplexity summary", members, peaks, usual,
               last_time);

/// Surprise as word perplexity: how badly the topic model predicted a frame. The summary holds the highest peaks.
class PerplexitySummary {
public:
    using State = PerplexityState;

    /// q is 1 at `ratio` times the usual perplexity, which follows the frames with the time constant `memory`.
    PerplexitySummary(std::size_t size, double ratio, Time memory) : size_{size}, ratio_{ratio}, memory_{memory} {}

    Surprise observe(const View& view, const Model& model);
    const Views& members() const { return members_; }
    std::vector<std::int64_t> candidates() const { return {}; }

    State state() const { return {members_, peaks_, usual_, last_time_}; }
    void restore(const State& state);

private:
    void admit(const View& view, double q);

    std::size_t size_;
    double ratio_;
    Time memory_;
    Views members_;
    std::vector<double> peaks_;  // The q of each member when it was seen.
    double usual_ = 0;           // A logarithm.
    std::int64_t last_time_ = 0;
};

}  // namespace wrasse::summary
