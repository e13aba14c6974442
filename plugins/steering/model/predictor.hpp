/// From an image to class probabilities and their uncertainty.
#pragma once

#include "model/backend.hpp"
#include "model/dropout.hpp"

#include <memory>

namespace wrasse::steering {

/// What one head says, over all samples.
struct Belief {
    std::array<float, class_count> probabilities{};  ///< The mean of the samples'
    float entropy = 0;                               ///< Of `probabilities`, in nats: 0 to ln 7
    float mutual_information = 0;                    ///< The part of it that comes from the samples' disagreeing
};

struct Prediction {
    Belief yaw{};
    Belief pitch{};
};

class Predictor {
public:
    /// With dropout on, for `samples` draws of the masks.
    Predictor(const Model& model, std::unique_ptr<Backend> backend, int samples);
    /// For a network that takes no masks.
    Predictor(cv::Size size, const Normalisation& normalisation, std::unique_ptr<Backend> backend, int samples);

    /// From now on the network runs once for each image, with the mean of its masks.
    void turn_dropout_off();

    /// `image` is 8-bit grey or BGR, of any size. `seed` chooses the masks. Throws if a score is not finite.
    Prediction predict(const cv::Mat& image, std::uint64_t seed);

private:
    cv::Size size_;
    Normalisation normalisation_;
    std::unique_ptr<Backend> backend_;
    std::optional<Dropout> dropout_;
    cv::Mat resized_;
    std::vector<float> input_;
    std::vector<float> masks_;
    std::vector<Logits> logits_;
};

}  // namespace wrasse::steering
