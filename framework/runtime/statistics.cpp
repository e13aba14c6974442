#include "runtime/statistics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace wrasse {

// A bucket's index is a small floating-point number: an exponent, then the bits that follow the leading one.
void Histogram::add(Time duration, std::uint64_t weight) {
    const auto ticks = static_cast<std::uint64_t>(duration.count());
    const int shift = std::max(0, static_cast<int>(std::bit_width(ticks)) - mantissa_bits - 1);
    buckets_[std::min<std::size_t>((shift << mantissa_bits) + (ticks >> shift), buckets_.size() - 1)] += weight;
    count_ += weight;
    total_ += duration * static_cast<std::int64_t>(weight);
    max_ = std::max(max_, duration);
}

Time Histogram::quantile(double share) const {
    const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(count_)));
    std::uint64_t seen = 0;
    for (int index = 0; index < static_cast<int>(buckets_.size()); ++index) {
        seen += buckets_[index];
        if (seen < rank) continue;
        const int shift = std::max(0, (index >> mantissa_bits) - 1);
        const std::int64_t leading = index - (shift << mantissa_bits);
        return std::min(max_, Time{((2 * leading + 1) << shift) / 2});
    }
    return max_;
}

std::uint64_t NodeStatistics::dropped() const {
    std::uint64_t total = 0;
    for (const InputCounts& input : inputs) total += input.dropped();
    return total;
}

}  // namespace wrasse
