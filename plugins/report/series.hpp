#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace wrasse::report {

/// A quantity over time, in bounded memory. As it grows, neighbouring samples merge, but their extremes are kept.
class Series {
public:
    static constexpr std::size_t capacity = 1024;

    struct Sample {
        std::int64_t time;  ///< ns
        double value;
    };

    /// The samples of one stretch of time.
    struct Bucket {
        std::int64_t first;
        std::int64_t last;
        Sample lowest;
        Sample highest;
        double sum;
        std::uint64_t count;

        Sample mean() const { return {first + (last - first) / 2, sum / static_cast<double>(count)}; }
        void absorb(const Bucket& later);
    };

    /// Times rise. A value that is not finite is left out.
    void add(std::int64_t time, double value);

    /// Two series with the same times have the same stretches.
    std::span<const Bucket> buckets() const { return buckets_; }
    bool is_thinned() const { return shift_ > 0; }

    /// A series of the same times, and every value 0.
    Series zeroed() const;

    /// The whole series as one stretch; all zero, but for a count of 1, if it is empty.
    Bucket whole() const;

private:
    void append(const Bucket& bucket);

    std::vector<Bucket> buckets_;
    int shift_ = 0;  ///< A stretch lasts 2^shift ns.
};

}  // namespace wrasse::report
