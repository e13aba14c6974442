#include "teacher.hpp"

#include "expert.hpp"

#include <algorithm>

namespace wrasse::sim {
namespace {

std::array<float, steering_classes> certainly(int turn_class) {
    std::array<float, steering_classes> probabilities{};
    probabilities[std::clamp(turn_class, -straight_ahead, straight_ahead) + straight_ahead] = 1;
    return probabilities;
}

}  // namespace

Steering Teacher::steer(double time, const Steering& expert, const Steering* learner) {
    if (time >= spell_end_) begin_spell(time);
    // Frames from inside a coral head teach nothing, so the expert takes over at the last moment.
    const int climb = likeliest(expert.pitch);
    if (climb == straight_ahead) return expert;

    Steering steering = spell_ == Spell::learner && learner != nullptr ? *learner : expert;
    if (spell_ == Spell::wrong_yaw) steering.yaw = certainly(error_ * likeliest(expert.yaw));
    if (spell_ == Spell::wrong_pitch) steering.pitch = certainly(climb + error_);
    return steering;
}

void Teacher::begin_spell(double time) {
    spell_end_ = time + dice_.between(1, 3);
    if (!dice_.chance(settings_.blunder_share)) {
        spell_ = dice_.chance(settings_.learner_share) ? Spell::learner : Spell::expert;
    } else if (dice_.chance(0.5F)) {
        spell_ = Spell::wrong_yaw;
        error_ = dice_.chance(0.5F) ? 0 : -1;
        spell_end_ += dice_.between(1, 6);
    } else {
        spell_ = Spell::wrong_pitch;
        error_ = std::array{-2, -2, -1, -1, -1, 2, 3}[dice_.below(7)];
    }
}

}  // namespace wrasse::sim
