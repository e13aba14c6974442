#include "agreement.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace wrasse::topics {

double Agreement::nmi() const {
    const auto entropy = [&](std::span<const std::uint64_t> counts) {
        double sum = 0;
        for (const std::uint64_t count : counts) {
            const double share = static_cast<double>(count) / static_cast<double>(total_);
            if (count > 0) sum -= share * std::log(share);
        }
        return sum;
    };
    std::vector<std::uint64_t> classes;
    std::array<std::uint64_t, max_topics> topics{};
    double joint = 0;
    for (const auto& row : table_) {
        classes.push_back(std::reduce(row.begin(), row.end()));
        std::ranges::transform(topics, row, topics.begin(), std::plus{});
        joint += entropy(row);
    }
    const double apart = entropy(classes) + entropy(topics);
    return apart > 0 ? std::clamp(2 * (apart - joint) / apart, 0.0, 1.0) : 1;
}

}  // namespace wrasse::topics
