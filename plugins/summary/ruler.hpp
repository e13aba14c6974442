#pragma once

#include "distance.hpp"
#include "view.hpp"

#include <wrasse/messages/summary.hpp>

namespace wrasse::summary {

/// Measures views against a summary's members.
class Ruler {
public:
    /// Over plain ground, q is 0.5 when the share `floor` of the view turns into another topic.
    Ruler(Distance distance, double floor);

    double between(const View& a, const View& b) const;
    /// Eq. 2: the distance to the nearest member. Infinite if there is none.
    double nearest(const View& view, const Views& members) const;
    /// H: the smallest distance between members. Zero under two members.
    double spacing(const Views& members) const;
    /// The mean distance from a member to the rest of the summary, and at least the floor.
    double mean_spacing(const Views& members) const;
    /// The surprise at which q is 1: 2H, with a floor under H.
    double unit(const Views& members) const;
    /// Eq. 2, and that in units. With nothing to differ from, the first view scores zero.
    Surprise score(const View& view, const Views& members) const;

    /// Greedy trimming: drops the view that Gonzalez's algorithm picks last. It starts from the newest, which so stays.
    void drop_least_distinct(Views& views) const;

private:
    struct Range {
        double least, most;
    };
    Range range_of_distances(const Views& members) const;

    Distance distance_;
    double floor_;
    double floor_over_diameter_;
};

}  // namespace wrasse::summary
