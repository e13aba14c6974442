#include "kmedoids_summary.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace wrasse::summary {
namespace {

constexpr std::size_t spare_views = 32;

using Row = std::vector<double>;
using Distances = std::vector<Row>;

Distances distances_among(const Views& views, const Ruler& ruler) {
    Distances d(views.size(), Row(views.size()));
    for (std::size_t i = 0; i < views.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) d[i][j] = d[j][i] = ruler.between(views[i], views[j]);
    }
    return d;
}

/// The view that costs least to hand over to another, and that other.
std::pair<std::size_t, std::size_t> cheapest_merge(const Distances& d, const Row& weights) {
    std::pair<std::size_t, std::size_t> best{1, 0};
    const auto cost = [&](std::size_t from, std::size_t to) { return weights[from] * d[from][to]; };
    for (std::size_t from = 0; from < d.size(); ++from) {
        for (std::size_t to = 0; to < d.size(); ++to) {
            if (from != to && cost(from, to) < cost(best.first, best.second)) best = {from, to};
        }
    }
    return best;
}

/// The view that lowers the total distance most when it joins `others`. Nothing if none lowers it.
std::optional<std::uint32_t> best_addition(const Distances& d, const Row& weights,
                                           const std::vector<std::uint32_t>& others) {
    Row gaps(d.size(), INFINITY);
    for (const auto other : others) {
        std::ranges::transform(gaps, d[other], gaps.begin(), [](double a, double b) { return std::min(a, b); });
    }
    const auto total_with = [&](const Row& row) {
        double total = 0;
        for (std::size_t i = 0; i < row.size(); ++i) total += weights[i] * std::min(gaps[i], row[i]);
        return total;
    };
    std::optional<std::uint32_t> best;
    double least = total_with(gaps);
    for (std::uint32_t i = 0; i < d.size(); ++i) {
        if (const double total = total_with(d[i]); total < least) {
            least = total;
            best = i;
        }
    }
    return best;
}

/// Partitioning around medoids: a greedy choice, then each medoid in turn gives way to the best view for its place.
std::vector<std::uint32_t> choose_medoids(const Distances& d, const Row& weights, std::size_t count) {
    constexpr std::size_t passes = 3;
    std::vector<std::uint32_t> medoids;
    for (std::size_t step = 0; step < count * (1 + passes); ++step) {
        if (medoids.size() == count) medoids.erase(medoids.begin());
        const auto best = best_addition(d, weights, medoids);
        if (!best) break;
        medoids.push_back(*best);
    }
    std::ranges::sort(medoids);
    return medoids;
}

}  // namespace

Surprise KMedoidsSummary::observe(const View& view, const Model& model) {
    model.describe(pool_);
    const Surprise score = ruler_.score(view, members());

    pool_.push_back(view);
    weights_.push_back(1);
    Distances d = distances_among(pool_, ruler_);
    if (pool_.size() > size_ + spare_views) {
        const auto [from, to] = cheapest_merge(d, weights_);
        weights_[to] += weights_[from];
        const auto drop = [index = from](auto& list) { list.erase(list.begin() + index); };
        drop(pool_);
        drop(weights_);
        drop(d);
        std::ranges::for_each(d, drop);
    }
    medoids_ = choose_medoids(d, weights_, size_);
    return score;
}

Views KMedoidsSummary::members() const {
    Views members;
    for (const auto index : medoids_) members.push_back(pool_[index]);
    return members;
}

std::vector<std::int64_t> KMedoidsSummary::candidates() const {
    std::vector<std::int64_t> times;
    for (std::size_t i = 0; i < pool_.size(); ++i) {
        if (!std::ranges::binary_search(medoids_, i)) times.push_back(pool_[i].time);
    }
    return times;
}

void KMedoidsSummary::restore(const State& state) {
    if (state.weights.size() != state.pool.size() ||
        std::ranges::any_of(state.medoids, [&](auto index) { return index >= state.pool.size(); })) {
        throw std::runtime_error{"the saved k-medoids summary is damaged"};
    }
    pool_.assign(state.pool.begin(), state.pool.end());
    weights_.assign(state.weights.begin(), state.weights.end());
    medoids_.assign(state.medoids.begin(), state.medoids.end());
}

}  // namespace wrasse::summary
