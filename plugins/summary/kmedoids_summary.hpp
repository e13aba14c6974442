#pragma once

#include "ruler.hpp"

namespace wrasse::summary {

struct KMedoidsState {
    Array<View> pool{};
    Array<double> weights{};
    Array<std::uint32_t> medoids{};
};
WRASSE_MESSAGE(KMedoidsState, "wrasse_summary/KMedoidsState", "A k-medoids summary", pool, weights, medoids);

/// The typical views: those with the least mean distance to the rest.
///
/// It chooses them from a bounded pool, in which each view is weighted by the number of frames that it stands for.
class KMedoidsSummary {
public:
    using State = KMedoidsState;

    KMedoidsSummary(std::size_t size, Ruler ruler) : size_{size}, ruler_{ruler} {}

    Surprise observe(const View& view, const Model& model);
    Views members() const;
    std::vector<std::int64_t> candidates() const;

    State state() const { return {pool_, weights_, medoids_}; }
    void restore(const State& state);

private:
    std::size_t size_;
    Ruler ruler_;
    Views pool_;
    std::vector<double> weights_;
    std::vector<std::uint32_t> medoids_;  // Indices into the pool, rising.
};

}  // namespace wrasse::summary
