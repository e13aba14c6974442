#include "coverage.hpp"
#include "extremum_summary.hpp"
#include "kmedoids_summary.hpp"
#include "perplexity_summary.hpp"
#include "summary_node.hpp"
#include "uniform_summary.hpp"

#include <array>

namespace wrasse::summary {

enum class Measure { symmetric_kl, hellinger, jensen_shannon };

struct DistanceParam {
    Param<Measure> measure;

    explicit DistanceParam(Node* node)
        : measure{node, "distance", Measure::symmetric_kl, one_of({"symmetric_kl", "hellinger", "jensen_shannon"}),
                  "Between mixtures of topics"} {}
    Distance operator*() const {
        return std::array{symmetric_kl, hellinger, jensen_shannon}[static_cast<int>(*measure)];
    }
};

/// A summary that measures surprise as the distance to its nearest member (Eq. 2).
template <class Method, int default_floor_percent, bool can_grow = false>
struct DistanceNode : SummaryNode<Method, can_grow> {
    DistanceParam distance{this};
    Param<double> floor{this, "floor", default_floor_percent / 100.0, between(1e-4, 1),
                        "Over plain ground, the share of the view that must be new to halve the speed"};

    Ruler ruler() const { return {*distance, *floor}; }
};

/// Its floor is higher than the others', since its word records catch what is small.
struct ExtremumNode : DistanceNode<ExtremumSummary, 12, true> {
    Param<int> most{this, "most", 48, between(1, largest_summary), "With a size of 0: the most frames"};
    Param<double> dwell{this, "dwell_s", 10.0, between(0, 3600),
                        "How long something new stays surprising; 0 for the paper's surprise alone"};
    Param<double> novelty{this, "novelty", 0.0012, between(1e-6, 1),
                          "The share of a view's words that must be new to halve the speed; 1 to go by topics alone"};

    void start() override {
        std::optional<Familiarity> familiarity;
        if (*dwell > 0) familiarity.emplace(ruler(), from_seconds(*dwell), *novelty);
        const bool grows = *size == 0;
        method.emplace(ExtremumSummary::Size{static_cast<std::size_t>(grows ? *most : *size), grows}, ruler(),
                       std::move(familiarity));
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

struct ScoreNode : Node {
    static constexpr Role role = Role::observer;

    Matched<Topics> topics{this, "topics", "Each frame as a mixture of topics"};
    Matched<Summary> summary{this, "summary", "The summary after it"};

    DistanceParam distance{this};
    Param<int> frames{this, "frames", 4096, between(2, 65536), "The most frames to keep for judging"};

    std::optional<Coverage> coverage;
    Shape shape;
    Model model;
    std::size_t members = 0;

    void start() override { coverage.emplace(*frames); }

    void process() override {
        shape.match(*topics);
        if (const std::optional<View> view = view_of(*topics, observed())) coverage->add(*view, *summary);
        model = model_of(*topics);
        members = summary->members.size();
    }

    void stop() override {
        metric("members", static_cast<double>(members));
        metric("frames_judged", static_cast<double>(coverage->frames_in_mean()));
        if (const std::optional gaps = coverage->in_topics(model, *distance)) {
            metric("worst_distance", gaps->worst);
            metric("mean_distance", gaps->mean);
        }
        if (const std::optional gaps = coverage->in_words()) {
            metric("worst_word_distance", gaps->worst);
            metric("mean_word_distance", gaps->mean);
        }
    }
};
WRASSE_NODE(ScoreNode, "summary.score", "Measures how far the dive's frames are from its final summary");

}  // namespace wrasse::summary
