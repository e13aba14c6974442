#include "smoother.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/node.hpp>

#include <utility>

namespace wrasse::smoothing {

struct SmootherNode : Node {
    static constexpr Smoother::Settings usual{};
    /// A turn one way that follows a turn the other way within this time is dithering.
    static constexpr Time brief = 500ms;

    Input<Steering> steering{this, "steering", "Class probabilities for each image"};
    Output<Manoeuvre> manoeuvre{this, "manoeuvre", "The classes to act on, with the image's time"};

    Param<double> time_constant{this,           "time_constant_s",           usual.time_constant,
                                between(0, 10), "Of the filter; 0 for none", adjustable};
    Param<double> yaw_bias{this,
                           "yaw_bias",
                           usual.yaw_bias,
                           between(0, 0.8),
                           "Hysteresis, w_b: added to the last yaw class's probability",
                           adjustable};
    Param<double> commitment{this,
                             "commitment",
                             usual.commitment,
                             between(0, 0.5),
                             "Taken from the other side's probabilities in the hardest turn, and less in a gentler one",
                             adjustable};
    Param<PitchRule> pitch_rule{this, "pitch_rule", usual.pitch_rule, one_of({"mean", "likeliest"}),
                                "The mean class, or the likeliest as for yaw"};
    Param<double> pitch_margin{
        this,      "pitch_margin", usual.pitch_margin, between(0, 2), "Standard deviations to climb above the mean",
        adjustable};
    Param<double> pitch_bias{this,      "pitch_bias", usual.pitch_bias, between(0, 0.8), "w_b for the likeliest pitch",
                             adjustable};
    Param<double> braking{this,
                          "braking",
                          usual.braking,
                          between(0, 0.9),
                          "The share of speed given up when the steepest climb is certain",
                          adjustable};
    Param<double> caution{this,
                          "caution",
                          usual.caution,
                          between(0, 0.9),
                          "The share of speed given up, and of bias added, at full uncertainty",
                          adjustable};
    Param<double> usual_uncertainty{this,
                                    "usual_uncertainty",
                                    usual.usual_uncertainty,
                                    between(0, 0.99),
                                    "Caution begins above this uncertainty",
                                    adjustable};

    Smoother smoother;
    int last_turn = 0;
    Time last_turn_time{};
    int reversals = 0;
    int unsound = 0;

    void process() override {
        if (!is_sound(*steering) && unsound++ == 0) {
            warn(
                "a prediction is not finite, or its probabilities do not sum to 1, so the vehicle stops: check the "
                "model");
        }
        const Manoeuvre chosen = smoother.update(*steering, to_seconds(observed()),
                                                 {*time_constant, *yaw_bias, *pitch_rule, *pitch_bias, *pitch_margin,
                                                  *braking, *caution, *usual_uncertainty, *commitment});
        manoeuvre.send(chosen);

        if (chosen.yaw == 0) return;
        if (chosen.yaw * last_turn < 0 && observed() - last_turn_time <= brief) ++reversals;
        last_turn = int{chosen.yaw};
        last_turn_time = observed();
    }

    void stop() override {
        metric("reversals", reversals);
        metric("unsound_predictions", unsound);
    }

    Bytes save() const override { return cdr::encode(smoother.state); }

    void restore(std::span<const std::byte> bytes) override {
        if (bytes.empty()) return;
        const auto state = cdr::decode<SmootherState>(bytes);
        if (state.version != smoother.state.version) {
            throw std::runtime_error{"the state is from another version of the node"};
        }
        smoother.state = state;
    }
};
WRASSE_NODE(SmootherNode, "smoothing.smoother", "Filters steering predictions over time, and chooses with hysteresis");

}  // namespace wrasse::smoothing
