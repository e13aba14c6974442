#include "scorecard.hpp"

#include <wrasse/node.hpp>

namespace wrasse::sim {

struct ScoreNode : Node {
    static constexpr Role role = Role::observer;

    Input<Odometry> truth{this, "truth", "The vehicle's true pose and motion"};
    Latest<Target> target{this, "target", 1s, "The depth and roll that the vehicle should hold", optional};
    Output<Score> score{this, "score", "The metrics, and the places of contacts and rare objects; sent at the end"};
    Param<double> cruising{this, "cruising_m_s", 0.45, above(0), "Under a fifth of this speed, the vehicle hovers"};

    std::optional<Scorecard> card;

    void start() override { card.emplace(run_seed(), *cruising); }
    void process() override { card->observe(observed(), *truth, target ? &*target : nullptr); }
    void stop() override {
        for (const auto& [name, value] : card->metrics()) metric(name, value);
        score.send(card->score());
    }
};
WRASSE_NODE(ScoreNode, "sim.score", "Judges a simulated dive from ground truth");

}  // namespace wrasse::sim
