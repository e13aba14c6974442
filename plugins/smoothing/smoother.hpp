#pragma once

#include <wrasse/messages/steering.hpp>

namespace wrasse::smoothing {

using Probabilities = std::array<float, steering_classes>;

/// All that the smoother carries from one prediction to the next.
struct SmootherState {
    std::uint32_t version = 1;
    bool started = false;
    double time = 0;  ///< Seconds, of the last prediction
    Probabilities yaw{};
    Probabilities pitch{};
    float uncertainty = 0;
    Manoeuvre last{};
};
WRASSE_MESSAGE(SmootherState, "wrasse_smoothing/SmootherState", "Filtered probabilities and the last choice", version,
               started, time, yaw, pitch, uncertainty, last);

/// Whether each axis has probabilities that sum to 1, and a finite uncertainty.
bool is_sound(const Steering& prediction);

enum class PitchRule { mean, likeliest };

/// Filters predictions over time, and chooses classes with a bias towards the last choice.
class Smoother {
public:
    struct Settings {
        double time_constant = 0.15;  ///< Seconds
        double yaw_bias = 0.15;       ///< w_b
        PitchRule pitch_rule = PitchRule::mean;
        double pitch_bias = 0.03;
        double pitch_margin = 0.1;  ///< Standard deviations
        double braking = 0.7;
        double caution = 0;
        double usual_uncertainty = 0.6;
        double commitment = 0;
    };

    /// A prediction that is not sound gives a stop, and clears the filter.
    Manoeuvre update(const Steering& prediction, double time, const Settings& settings);

    SmootherState state;
};

}  // namespace wrasse::smoothing
