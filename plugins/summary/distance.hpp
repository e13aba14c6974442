#pragma once

#include <span>

namespace wrasse::summary {

/// How unlike two distributions of the same length are. Zero for equal ones, and always finite.
using Distance = double (*)(std::span<const float>, std::span<const float>);

/// KL(p, q) + KL(q, p), smoothed. The paper's choice. It is not a metric.
double symmetric_kl(std::span<const float> p, std::span<const float> q);
/// A metric, from 0 to 1.
double hellinger(std::span<const float> p, std::span<const float> q);
/// The square root of the Jensen-Shannon divergence in bits: a metric, from 0 to 1.
double jensen_shannon(std::span<const float> p, std::span<const float> q);

/// The distance that a view of one topic moves when `share` of it turns into another.
/// It lets one setting mean the same under every distance.
double distance_of_share(Distance distance, double share);

}  // namespace wrasse::summary
