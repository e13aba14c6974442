#include "familiarity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wrasse::summary {

Surprise Familiarity::observe(const View& view, const Views& members, const Model& model) {
    constexpr int moments_in_a_dwell = 8;

    const Time step = Time{view.time} - std::exchange(last_time_, Time{view.time});
    ++seen_;
    records_.update(view);
    if (moments_.empty()) {
        absorb(moments_.emplace_back(Moment{0, view, members, records_}), model);
        return {};
    }
    age_ += std::max(step, Time{});

    // At first everything is new, and a whole dwell would hold the vehicle at its start.
    const Time dwell = std::min(dwell_, age_ / 3);
    while (moments_.size() > 1 && age_ - Time{moments_[1].age} >= dwell) {
        moments_.pop_front();
        absorb(moments_.front(), model);
    }
    if (age_ - Time{moments_.back().age} >= dwell / moments_in_a_dwell) {
        moments_.push_back({age_.count(), view, members, records_});
    }
    return score(view);
}

void Familiarity::absorb(const Moment& moment, const Model& model) {
    // A few members cannot stand for every blend of familiar ground; these fill the gaps between them.
    constexpr std::size_t most_absorbed = 12;

    model_ = model;
    members_.assign(moment.members.begin(), moment.members.end());
    absorbed_.push_back(moment.view);
    model_.describe(members_);
    model_.describe(absorbed_);
    if (absorbed_.size() > most_absorbed) ruler_.drop_least_distinct(absorbed_);
}

Surprise Familiarity::score(View view) const {
    // Early in a dive records fall all the time, even over plain ground. That has died down by this age, given at least
    // one frame a second.
    constexpr double settling_s = 80;
    constexpr double least_settled = 0.02;

    model_.describe(view);
    const double surprise = std::min(ruler_.nearest(view, members_), ruler_.nearest(view, absorbed_));
    const double experience_s = std::min(to_seconds(age_), static_cast<double>(seen_));
    const double settled = std::max(least_settled, 1 / (1 + std::pow(settling_s / experience_s, 2)));
    const double new_words = settled * moments_.front().records.excess(view);
    return {surprise, std::max(surprise / ruler_.unit(members_), new_words / (2 * novelty_))};
}

FamiliarityState Familiarity::state() const {
    return {age_.count(), last_time_.count(), seen_,    records_, std::vector(moments_.begin(), moments_.end()),
            model_,       members_,           absorbed_};
}

void Familiarity::restore(const FamiliarityState& state) {
    age_ = Time{state.age};
    last_time_ = Time{state.last_time};
    seen_ = state.seen;
    records_ = state.records;
    moments_.assign(state.moments.begin(), state.moments.end());
    model_ = state.model;
    members_.assign(state.members.begin(), state.members.end());
    absorbed_.assign(state.absorbed.begin(), state.absorbed.end());
}

}  // namespace wrasse::summary
