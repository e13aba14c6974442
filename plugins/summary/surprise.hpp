#pragma once

#include "distance.hpp"
#include "view.hpp"

#include <wrasse/messages/summary.hpp>

namespace wrasse::summary {

/// Measures views against a summary's members.
struct Ruler {
    Distance distance = symmetric_kl;
    /// The least H that q is divided by. Over plain ground the members are alike, and noise would look surprising.
    double floor = 0;

    double between(const View& a, const View& b) const { return distance(a.mixture, b.mixture); }
    /// Eq. 2: the distance to the nearest member. Infinite if there is none.
    double nearest(const View& view, const Views& members) const;
    /// H: the smallest distance between members. Zero under two members.
    double spacing(const Views& members) const;
    /// Eq. 2, and that over 2H. With nothing to differ from, the first view scores zero.
    Surprise score(const View& view, const Views& members) const;
};

}  // namespace wrasse::summary
