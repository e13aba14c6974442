#pragma once

#include "ruler.hpp"
#include "word_records.hpp"

#include <deque>

namespace wrasse::summary {

/// What was known at one moment of the dive.
struct Moment {
    std::int64_t age = 0;  ///< Of the dive, in nanoseconds.
    View view{};
    Array<View> members{};
    WordRecords records{};
};
WRASSE_MESSAGE(Moment, "wrasse_summary/Moment", "What was known at one moment", age, view, members, records);

struct FamiliarityState {
    std::int64_t age = 0, last_time = 0;
    std::uint64_t seen = 0;
    WordRecords records{};
    Array<Moment> moments{};
    Model model{};
    Array<View> members{}, absorbed{};
};
WRASSE_MESSAGE(FamiliarityState, "wrasse_summary/FamiliarityState", "What has become familiar", age, last_time, seen,
               records, moments, model, members, absorbed);

/// Measures surprise against what was known a dwell ago.
///
/// Against the summary as it stands, an object that drifts into view joins piece by piece and never surprises, a sudden
/// one slows the vehicle for a single frame, and one just short of 2H holds it for ever. Here all three surprise for
/// one dwell, at any frame rate, and are then absorbed.
class Familiarity {
public:
    /// Late in a dive, q is 0.5 when the share `novelty` of a view's words is beyond their records.
    Familiarity(Ruler ruler, Time dwell, double novelty) : ruler_{ruler}, dwell_{dwell}, novelty_{novelty} {}

    /// `members` is the summary after it has considered the view.
    Surprise observe(const View& view, const Views& members, const Model& model);

    FamiliarityState state() const;
    void restore(const FamiliarityState& state);

private:
    void absorb(const Moment& moment, const Model& model);
    Surprise score(View view) const;

    Ruler ruler_;
    Time dwell_;
    double novelty_;
    Time age_{};  // Follows the views' times, but never goes back.
    Time last_time_{};
    std::uint64_t seen_ = 0;
    WordRecords records_;
    std::deque<Moment> moments_;  // The first has been absorbed, and the rest wait their turn.
    Model model_;                 // As it was at the last absorption. It describes the views below.
    Views members_;
    Views absorbed_;
};

}  // namespace wrasse::summary
