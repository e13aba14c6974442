#include "uniform_summary.hpp"

#include <stdexcept>

namespace wrasse::summary {

Surprise UniformSummary::observe(const View& view, const Model& model) {
    constexpr std::size_t pool_for_each_member = 4;

    model.describe(pool_);
    const Surprise surprise = ruler_.score(view, members());
    if (seen_++ % stride_ == 0) pool_.push_back(view);
    if (pool_.size() > pool_for_each_member * size_) {
        for (std::size_t i = 1; 2 * i < pool_.size(); ++i) pool_[i] = pool_[2 * i];
        pool_.resize((pool_.size() + 1) / 2);
        stride_ *= 2;
    }
    return surprise;
}

/// Cuts the pool into `size` equal parts, and asks whether the middle of one falls in this view.
bool UniformSummary::is_member(std::size_t index) const {
    const auto middles_before = [&](std::size_t i) { return (2 * i * size_ + pool_.size()) / (2 * pool_.size()); };
    return middles_before(index + 1) > middles_before(index);
}

Views UniformSummary::members() const {
    Views members;
    for (std::size_t i = 0; i < pool_.size(); ++i) {
        if (is_member(i)) members.push_back(pool_[i]);
    }
    return members;
}

std::vector<std::int64_t> UniformSummary::candidates() const {
    std::vector<std::int64_t> times;
    for (std::size_t i = 0; i < pool_.size(); ++i) {
        if (!is_member(i)) times.push_back(pool_[i].time);
    }
    return times;
}

void UniformSummary::restore(const State& state) {
    if (state.stride == 0) throw std::runtime_error{"the saved uniform summary is damaged"};
    pool_.assign(state.pool.begin(), state.pool.end());
    seen_ = state.seen;
    stride_ = state.stride;
}

}  // namespace wrasse::summary
