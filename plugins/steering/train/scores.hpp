/// How well predictions match their labels.
#pragma once

#include "model/backend.hpp"

#include <stdexcept>

namespace wrasse::steering {

using PerClass = std::array<float, class_count>;

struct Diverged : std::runtime_error {
    Diverged() : runtime_error("training diverged, and the network's scores are not finite; lower --learning-rate") {}
};

class HeadScore {
public:
    /// The frames whose top probability lies in one tenth of the range.
    struct Bin {
        int frames = 0;
        int right = 0;
        double confidence = 0;  ///< Summed over those frames
    };

    void add(const PerClass& probabilities, std::int64_t label);

    int frames() const { return frames_; }
    int count(int label, int predicted) const { return confusion_[label][predicted]; }
    int labelled(int label) const;
    const std::array<Bin, 10>& bins() const { return bins_; }

    /// The share of frames whose likeliest class is no more than `tolerance` from the label.
    double accuracy(int tolerance = 0) const;
    /// The same for the best answer that ignores the image. With no tolerance, that is the commonest class.
    double constant_accuracy(int tolerance = 0) const;
    /// The mean of -ln p(label), in nats.
    double cross_entropy() const { return surprise_ / frames_; }
    /// The mean gap between confidence and accuracy over the bins, weighted by their frames (Guo and others, 2017).
    double calibration_error() const;

private:
    std::array<std::array<int, class_count>, class_count> confusion_{};
    std::array<Bin, 10> bins_{};
    int frames_ = 0;
    double surprise_ = 0;
};

struct Scores {
    HeadScore yaw{};
    HeadScore pitch{};

    /// Each frame stands `samples` times running in both lists, and its probabilities are averaged.
    void add(std::span<const Logits> logits, std::span<const std::int64_t> classes, std::size_t samples = 1);
    double cross_entropy() const { return (yaw.cross_entropy() + pitch.cross_entropy()) / 2; }
};

}  // namespace wrasse::steering
