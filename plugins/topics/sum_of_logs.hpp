#pragma once

#include <cmath>
#include <utility>

namespace wrasse::topics {

/// One logarithm serves as many terms as a double can hold the product of. Each term is within a float's range.
class SumOfLogs {
public:
    void add(double term) {
        product_ *= term;
        if (product_ < 1e-250 || product_ > 1e250) sum_ += std::log(std::exchange(product_, 1));
    }
    double value() const { return sum_ + std::log(product_); }

private:
    double sum_ = 0;
    double product_ = 1;
};

}  // namespace wrasse::topics
