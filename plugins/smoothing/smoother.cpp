#include "smoother.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wrasse::smoothing {
namespace {

bool is_distribution(const Probabilities& values) {
    return std::ranges::all_of(values, [](float value) { return value >= 0; }) &&
           std::abs(std::reduce(values.begin(), values.end()) - 1) < 0.05F;
}

/// The argmax of section VI. A tie goes to the gentler turn.
std::int8_t choose(const Probabilities& probabilities, double last, double bias, double commitment = 0) {
    const auto merit = [&](int turn) {
        const double reversal = turn * last < 0 ? std::abs(last) / straight_ahead : 0;
        return probabilities[turn + straight_ahead] + (turn == last ? bias : 0) - commitment * reversal;
    };
    return static_cast<std::int8_t>(std::ranges::max({0, 1, -1, 2, -2, 3, -3}, {}, merit));
}

/// Left and right may be equally good while the way between them is blocked, but a pitch between two good ones is good.
float mean_class(const Probabilities& probabilities, double margin) {
    double mean = 0;
    double square = 0;
    for (int turn = -straight_ahead; const double probability : probabilities) {
        mean += probability * turn;
        square += probability * turn * turn;
        ++turn;
    }
    const double deviation = std::sqrt(std::max(square - mean * mean, 0.0));
    return static_cast<float>(std::clamp<double>(mean + margin * deviation, -straight_ahead, straight_ahead));
}

}  // namespace

bool is_sound(const Steering& prediction) {
    return is_distribution(prediction.yaw) && is_distribution(prediction.pitch) &&
           std::isfinite(prediction.yaw_uncertainty + prediction.pitch_uncertainty);
}

Manoeuvre Smoother::update(const Steering& prediction, double time, const Settings& settings) {
    if (!is_sound(prediction)) {
        state = {};
        return {};
    }

    const bool filtering = state.started && settings.time_constant > 0 && time >= state.time;
    const float weight = filtering ? static_cast<float>(-std::expm1((state.time - time) / settings.time_constant)) : 1;
    const auto blend = [&](float old, float fresh) { return std::lerp(old, fresh, weight); };
    std::ranges::transform(state.yaw, prediction.yaw, state.yaw.begin(), blend);
    std::ranges::transform(state.pitch, prediction.pitch, state.pitch.begin(), blend);
    state.uncertainty = blend(state.uncertainty, (prediction.yaw_uncertainty + prediction.pitch_uncertainty) / 2);

    const double excess = (state.uncertainty - settings.usual_uncertainty) / (1 - settings.usual_uncertainty);
    const double doubt = settings.caution * std::clamp(excess, 0.0, 1.0);
    const double hysteresis = state.started ? 1 + doubt : 0;
    // The steepest climb is the label for an obstacle that is extremely close.
    const double alarm = std::min(state.pitch.back(), 1.0F);

    state.started = true;
    state.time = time;
    state.last = {
        .yaw = choose(state.yaw, state.last.yaw, hysteresis * settings.yaw_bias, settings.commitment),
        .pitch = settings.pitch_rule == PitchRule::mean
                     ? mean_class(state.pitch, settings.pitch_margin)
                     : static_cast<float>(choose(state.pitch, state.last.pitch, hysteresis * settings.pitch_bias)),
        .pace = (1 - settings.braking * alarm) * (1 - doubt)};
    return state.last;
}

}  // namespace wrasse::smoothing
