#include "extremum_summary.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wrasse::summary {
namespace {

/// The index of the view that Gonzalez's greedy algorithm picks last. It starts from the newest, which so stays.
std::size_t last_picked(const Views& views, const Ruler& ruler) {
    std::vector<double> gaps(views.size(), INFINITY);  // To the nearest view picked so far.
    std::size_t picked = views.size() - 1;
    for (std::size_t round = 1; round < views.size(); ++round) {
        gaps[picked] = -1;
        for (std::size_t i = 0; i < views.size(); ++i) {
            if (gaps[i] > 0) gaps[i] = std::min(gaps[i], ruler.between(views[i], views[picked]));
        }
        picked = std::ranges::max_element(gaps) - gaps.begin();
    }
    return picked;
}

}  // namespace

Surprise ExtremumSummary::observe(const View& view, const Model& model) {
    clock_ += std::max<std::int64_t>(0, view.time - std::exchange(last_time_, view.time));
    model.describe(members_);
    const Surprise result = score(view, model);

    // Until the summary is full, any view that differs from its members joins.
    const double threshold = members_.size() < size_ ? 0 : 2 * ruler_.spacing(members_);
    if (ruler_.nearest(view, members_) > threshold) admit(view);

    constexpr double half_speed = 0.5;
    if (result.q <= half_speed) {
        calm_at_ = clock_;
        while (!past_.empty() && Time{clock_ - past_.front().at} >= dwell_) past_.pop_front();
    } else if (Time{clock_ - calm_at_} >= dwell_) {
        if (ruler_.score(view, members_).q > half_speed) admit(view);
        calm_at_ = clock_;
        past_.clear();
    }
    return result;
}

Surprise ExtremumSummary::score(const View& view, const Model& model) const {
    if (past_.empty()) return ruler_.score(view, members_);
    Views familiar{past_.front().members.begin(), past_.front().members.end()};
    model.describe(familiar);
    return ruler_.score(view, familiar);
}

void ExtremumSummary::admit(const View& view) {
    // Changes that come close together count as one, which bounds the past at any frame rate.
    if (!members_.empty() && (past_.empty() || Time{clock_ - past_.back().at} > dwell_ / 8)) {
        past_.push_back({clock_, members_});
    }
    members_.push_back(view);
    if (members_.size() > size_) members_.erase(members_.begin() + last_picked(members_, ruler_));
}

ExtremumState ExtremumSummary::state() const {
    return {members_, std::vector(past_.begin(), past_.end()), clock_, last_time_, calm_at_};
}

void ExtremumSummary::restore(const State& state) {
    members_.assign(state.members.begin(), state.members.end());
    past_.assign(state.past.begin(), state.past.end());
    clock_ = state.clock;
    last_time_ = state.last_time;
    calm_at_ = state.calm_at;
}

}  // namespace wrasse::summary
