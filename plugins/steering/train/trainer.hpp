#pragma once

#include "train/batches.hpp"
#include "train/checkpoint.hpp"
#include "train/scores.hpp"

namespace wrasse::steering {

/// Spreads a step or a validation over TBB's threads. A batch is cut into parts that depend on its size alone, each
/// part is one thread's, and their gradients are summed in order: threads meet once a step rather than at each layer,
/// and the result is the same on any number of them.
class Trainer {
public:
    Trainer(const Settings& settings, const Checkpoint& start, const FrameStore& training,
            const FrameStore& validation);

    /// `number` counts from 1. Adds the batch's predictions to `scores`.
    void step(std::int64_t number, double learning_rate, Scores& scores);
    /// Over at most `frames` validation frames, evenly spaced, with `samples` draws of the masks for each.
    Scores validate(std::size_t frames, std::size_t samples) const;

    const Learner& learner() const { return learner_; }

private:
    std::size_t batch_size_;
    std::size_t part_size_;
    std::size_t validation_size_;
    Learner learner_;
    Shuffle shuffle_;
    Batches training_;
    Batches validation_;
};

}  // namespace wrasse::steering
