#pragma once

#include "smoother.hpp"

#include <complex>
#include <deque>

namespace wrasse::smoothing {

/// Where the vehicle has been, by dead reckoning. A network has no memory: back at a place, it chooses as it did
/// before, and may go round one loop for good.
class Trail {
public:
    /// However worn its way, a class loses no more than this factor, so the network's firm choices stand.
    static constexpr double most_discount = 8;

    /// `heading` is in radians, to the left.
    void advance(double heading, double metres);

    /// Discounts each yaw class by e to the `aversion` for each earlier pass over the ground that it leads to.
    Probabilities divert(const Probabilities& yaw, double heading, double aversion) const;

private:
    using Place = std::complex<double>;

    double passes_over(Place place) const;

    Place here_;
    double since_mark_ = 0;
    std::deque<Place> marks_;
};

}  // namespace wrasse::smoothing
