#pragma once

#include "counts.hpp"

#include <array>
#include <vector>

namespace wrasse::topics {

/// A table of how often each topic fell on each true class.
class Agreement {
public:
    void add(std::uint8_t true_class, Label topic) {
        if (true_class >= table_.size()) table_.resize(true_class + 1);
        ++table_[true_class][topic];
        ++total_;
    }

    std::uint64_t total() const { return total_; }

    /// The mutual information over the mean of the two entropies: 0 for unrelated labels, and 1 for the same partition.
    double nmi() const;

private:
    std::vector<std::array<std::uint64_t, max_topics>> table_;
    std::uint64_t total_ = 0;
};

}  // namespace wrasse::topics
