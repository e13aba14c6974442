#pragma once

#include "familiarity.hpp"

#include <optional>

namespace wrasse::summary {

struct ExtremumState {
    Array<View> members{};
    FamiliarityState familiarity{};
};
WRASSE_MESSAGE(ExtremumState, "wrasse_summary/ExtremumState", "An extremum summary", members, familiarity);

/// The paper's online summary (section 2.1): the views that leave no other far from them.
///
/// A view joins if it is more than 2H from every member, and greedy trimming restores the size. One that grows
/// takes any view that is further from it than its members are from one another on average.
class ExtremumSummary {
public:
    using State = ExtremumState;

    struct Size {
        std::size_t most;
        bool grows;
    };

    /// Without `familiarity`, surprise is the paper's: measured against the summary as it stands.
    ExtremumSummary(Size size, Ruler ruler, std::optional<Familiarity> familiarity)
        : size_{size}, ruler_{ruler}, familiarity_{std::move(familiarity)} {}

    Surprise observe(const View& view, const Model& model);
    const Views& members() const { return members_; }
    std::vector<std::int64_t> candidates() const { return {}; }

    State state() const { return {members_, familiarity_ ? familiarity_->state() : FamiliarityState{}}; }
    void restore(const State& state);

private:
    void consider(const View& view);
    double threshold() const;

    Size size_;
    Ruler ruler_;
    std::optional<Familiarity> familiarity_;
    Views members_;
};

}  // namespace wrasse::summary
