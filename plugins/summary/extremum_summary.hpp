#pragma once

#include <deque>

#include "surprise.hpp"

namespace wrasse::summary {

/// The members of a summary that has since changed.
struct Superseded {
    std::int64_t at = 0;  ///< On the summary's clock, in nanoseconds.
    Array<View> members{};
};
WRASSE_MESSAGE(Superseded, "wrasse_summary/Superseded", "An earlier summary", at, members);

struct ExtremumState {
    Array<View> members{};
    Array<Superseded> past{};
    std::int64_t clock = 0, last_time = 0, calm_at = 0;
};
WRASSE_MESSAGE(ExtremumState, "wrasse_summary/ExtremumState", "An extremum summary", members, past, clock, last_time,
               calm_at);

/// The paper's online summary (section 2.1): the views that leave no other far from them.
///
/// A view joins at once if it is more than 2H from every member, and greedy trimming restores the size. Surprise,
/// though, is measured against the summary of `dwell` ago. Otherwise an object that drifts into view would join piece
/// by piece and never surprise, and a sudden one would slow the vehicle for a single frame.
class ExtremumSummary {
public:
    using State = ExtremumState;

    /// A view that has kept q above 0.5 for `dwell` becomes familiar, so that the vehicle moves on.
    ExtremumSummary(std::size_t size, Ruler ruler, Time dwell) : size_{size}, ruler_{ruler}, dwell_{dwell} {}

    Surprise observe(const View& view, const Model& model);
    const Views& members() const { return members_; }
    std::vector<std::int64_t> candidates() const { return {}; }

    State state() const;
    void restore(const State& state);

private:
    Surprise score(const View& view, const Model& model) const;
    void admit(const View& view);

    std::size_t size_;
    Ruler ruler_;
    Time dwell_;
    Views members_;
    std::deque<Superseded> past_;
    std::int64_t clock_ = 0;  // Follows the views' times, but never goes back.
    std::int64_t last_time_ = 0;
    std::int64_t calm_at_ = 0;  // The last moment at which q was at most 0.5.
};

}  // namespace wrasse::summary
