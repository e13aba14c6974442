#include "series.hpp"

#include <cmath>
#include <utility>

namespace wrasse::report {

void Series::Bucket::absorb(const Bucket& later) {
    last = later.last;
    if (later.lowest.value < lowest.value) lowest = later.lowest;
    if (later.highest.value > highest.value) highest = later.highest;
    sum += later.sum;
    count += later.count;
}

void Series::add(std::int64_t time, double value) {
    if (!std::isfinite(value)) return;
    append({time, time, {time, value}, {time, value}, value, 1});
    while (buckets_.size() > capacity) {
        ++shift_;
        for (const Bucket& bucket : std::exchange(buckets_, {})) append(bucket);
    }
}

void Series::append(const Bucket& bucket) {
    if (!buckets_.empty() && bucket.first >> shift_ <= buckets_.back().first >> shift_) {
        buckets_.back().absorb(bucket);
    } else {
        buckets_.push_back(bucket);
    }
}

Series Series::zeroed() const {
    Series zeros = *this;
    for (Bucket& bucket : zeros.buckets_) bucket.lowest.value = bucket.highest.value = bucket.sum = 0;
    return zeros;
}

Series::Bucket Series::whole() const {
    if (buckets_.empty()) return {0, 0, {}, {}, 0, 1};
    Bucket all = buckets_.front();
    for (const Bucket& bucket : buckets().subspan(1)) all.absorb(bucket);
    return all;
}

}  // namespace wrasse::report
