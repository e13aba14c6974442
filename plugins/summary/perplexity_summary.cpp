#include "perplexity_summary.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace wrasse::summary {

Surprise PerplexitySummary::observe(const View& view, const Model& model) {
    if (!std::isfinite(view.perplexity) || view.perplexity <= 0) {
        throw std::runtime_error{"the topics' perplexity must be a finite number above 0"};
    }
    const double level = std::log(view.perplexity);
    const Time step{std::max<std::int64_t>(0, view.time - std::exchange(last_time_, view.time))};
    // The first frame meets an empty model, and perplexity falls steeply from there: follow it down at once.
    if (members_.empty()) usual_ = level;
    const double q = std::max(0.0, level - usual_) / std::log(ratio_);
    usual_ = std::min(level, std::lerp(level, usual_, std::exp(-to_seconds(step) / to_seconds(memory_))));

    model.describe(members_);
    admit(view, q);
    return {view.perplexity, q};
}

void PerplexitySummary::admit(const View& view, double q) {
    const auto drop = [&](std::size_t index) {
        members_.erase(members_.begin() + index);
        peaks_.erase(peaks_.begin() + index);
    };
    // Frames this close show one thing, and only their peak is kept.
    if (!members_.empty() && std::chrono::abs(Time{view.time - members_.back().time}) < memory_ / 2) {
        if (q <= peaks_.back()) return;
        drop(members_.size() - 1);
    }
    members_.push_back(view);
    peaks_.push_back(q);
    if (members_.size() > size_) drop(std::ranges::min_element(peaks_) - peaks_.begin());
}

void PerplexitySummary::restore(const State& state) {
    if (state.peaks.size() != state.members.size()) throw std::runtime_error{"the saved perplexity summary is damaged"};
    members_.assign(state.members.begin(), state.members.end());
    peaks_.assign(state.peaks.begin(), state.peaks.end());
    usual_ = state.usual;
    last_time_ = state.last_time;
}

}  // namespace wrasse::summary
