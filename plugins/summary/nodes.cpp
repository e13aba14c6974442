#include "extremum_summary.hpp"
#include "kmedoids_summary.hpp"
#include "perplexity_summary.hpp"
#include "summary_node.hpp"
#include "uniform_summary.hpp"

#include <array>

namespace wrasse::summary {

/// A summary that measures surprise as the distance to its nearest member (Eq. 2).
template <class Method, int default_floor_percent>
struct DistanceNode : SummaryNode<Method> {
    enum class Measure { symmetric_kl, hellinger, jensen_shannon };

    Param<Measure> distance{this, "distance", Measure::symmetric_kl,
                            one_of({"symmetric_kl", "hellinger", "jensen_shannon"}), "Between mixtures of topics"};
    Param<double> floor{this, "floor", default_floor_percent / 100.0, between(1e-4, 1),
                        "Over plain ground, the share of the view that must be new to halve the speed"};

    Ruler ruler() const {
        const Distance chosen = std::array{symmetric_kl, hellinger, jensen_shannon}[static_cast<int>(*distance)];
        return {chosen, *floor};
    }
};

/// Its floor is higher than the others', since its word records catch what is small.
struct ExtremumNode : DistanceNode<ExtremumSummary, 12> {
    Param<double> dwell{this, "dwell_s", 10.0, between(0, 3600),
                        "How long something new stays surprising; 0 for the paper's surprise alone"};
    Param<double> novelty{this, "novelty", 0.0012, between(1e-6, 1),
                          "The share of a view's words that must be new to halve the speed; 1 to go by topics alone"};

    void start() override {
        std::optional<Familiarity> familiarity;
        if (*dwell > 0) familiarity.emplace(ruler(), from_seconds(*dwell), *novelty);
        method.emplace(*size, ruler(), std::move(familiarity));
    }
};
WRASSE_NODE(ExtremumNode, "summary.extremum", "Keeps the frames that differ most, and scores surprise against them");

struct KMedoidsNode : DistanceNode<KMedoidsSummary, 6> {
    void start() override { method.emplace(*size, ruler()); }
};
WRASSE_NODE(KMedoidsNode, "summary.kmedoids", "Keeps the most typical frames, and scores surprise against them");

struct UniformNode : DistanceNode<UniformSummary, 6> {
    void start() override { method.emplace(*size, ruler()); }
};
WRASSE_NODE(UniformNode, "summary.uniform", "Keeps evenly spaced frames, and scores surprise against them");

struct PerplexityNode : SummaryNode<PerplexitySummary> {
    Param<double> ratio{this, "ratio", 3.0, above(1), "The multiple of the usual perplexity at which q is 1"};
    Param<double> memory{this, "memory_s", 4.0, between(1e-3, 3600), "Time in which a new perplexity becomes usual"};

    void start() override { method.emplace(*size, *ratio, from_seconds(*memory)); }
};
WRASSE_NODE(PerplexityNode, "summary.perplexity", "Scores surprise as word perplexity, and keeps its highest peaks");

}  // namespace wrasse::summary
