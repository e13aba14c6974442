#pragma once

#include "reef/noise.hpp"

#include <wrasse/messages/steering.hpp>

namespace wrasse::sim {

/// Decides who steers while frames are collected. In spells of a few seconds it is the expert, the learner, or a
/// blunder made on purpose, from which the frames that follow show the way back.
class Teacher {
public:
    struct Settings {
        double learner_share = 0.8;  ///< Of the spells that are not blunders
        double blunder_share = 0.3;
    };

    Teacher(std::uint64_t seed, const Settings& settings) : dice_{seed}, settings_{settings} {}

    /// `learner` may be null.
    Steering steer(double time, const Steering& expert, const Steering* learner);

private:
    enum class Spell { expert, learner, wrong_yaw, wrong_pitch };

    void begin_spell(double time);

    Dice dice_;
    Settings settings_;
    Spell spell_ = Spell::expert;
    int error_ = 0;  ///< What multiplies the expert's yaw class, or is added to its pitch class
    double spell_end_ = 0;
};

}  // namespace wrasse::sim
