#include "distance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>

namespace wrasse::summary {
namespace {

double sum_over_topics(std::span<const float> p, std::span<const float> q, auto term) {
    if (p.size() != q.size()) throw std::invalid_argument{"two mixtures have different numbers of topics"};
    return std::inner_product(p.begin(), p.end(), q.begin(), 0.0, std::plus{}, term);
}

}  // namespace

double symmetric_kl(std::span<const float> p, std::span<const float> q) {
    // Small, so that a topic's appearance counts for far more than a shift between topics already in view.
    constexpr double smoothing = 0.003;
    return sum_over_topics(p, q,
                           [&](double a, double b) { return (a - b) * std::log((a + smoothing) / (b + smoothing)); });
}

double hellinger(std::span<const float> p, std::span<const float> q) {
    const auto term = [](double a, double b) { return std::pow(std::sqrt(a) - std::sqrt(b), 2); };
    return std::sqrt(sum_over_topics(p, q, term) / 2);
}

double jensen_shannon(std::span<const float> p, std::span<const float> q) {
    const auto half = [](double a, double b) { return a > 0 ? a * std::log2(2 * a / (a + b)) / 2 : 0; };
    return std::sqrt(std::max(0.0, sum_over_topics(p, q, [&](double a, double b) { return half(a, b) + half(b, a); })));
}

double distance_of_share(Distance distance, double share) {
    const auto turned = static_cast<float>(share);
    return distance(std::array{1.0F, 0.0F}, std::array{1 - turned, turned});
}

}  // namespace wrasse::summary
