#include "extremum_summary.hpp"

namespace wrasse::summary {

Surprise ExtremumSummary::observe(const View& view, const Model& model) {
    model.describe(members_);
    const Surprise against_summary = familiarity_ ? Surprise{} : ruler_.score(view, members_);
    consider(view);
    return familiarity_ ? familiarity_->observe(view, members_, model) : against_summary;
}

void ExtremumSummary::consider(const View& view) {
    if (ruler_.nearest(view, members_) > threshold()) members_.push_back(view);
    while (members_.size() > size_.most) ruler_.drop_least_distinct(members_);
}

double ExtremumSummary::threshold() const {
    if (size_.grows) return ruler_.mean_spacing(members_);
    // Until the summary is full, any view that differs from its members joins.
    return members_.size() < size_.most ? 0 : 2 * ruler_.spacing(members_);
}

void ExtremumSummary::restore(const State& state) {
    members_.assign(state.members.begin(), state.members.end());
    if (familiarity_) familiarity_->restore(state.familiarity);
}

}  // namespace wrasse::summary
