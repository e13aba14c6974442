#include "model/predictor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace wrasse::steering {
namespace {

using Scores = std::array<float, class_count>;

Scores softmax(Scores scores) {
    const float top = std::ranges::max(scores);
    for (float& score : scores) score = std::exp(score - top);
    const float sum = std::accumulate(scores.begin(), scores.end(), 0.0F);
    if (!std::isfinite(sum)) throw std::runtime_error{"the network gave a score that is not a number; retrain it"};
    for (float& score : scores) score /= sum;
    return scores;
}

float entropy(const Scores& probabilities) {
    float sum = 0;
    for (const float p : probabilities) sum -= p > 0 ? p * std::log(p) : 0;
    return sum;
}

Belief pool_samples(std::span<const Logits> samples, Scores Logits::* head) {
    const auto count = static_cast<float>(samples.size());
    Belief belief;
    float mean_entropy = 0;
    for (const Logits& sample : samples) {
        const Scores probabilities = softmax(sample.*head);
        for (int k = 0; k < class_count; ++k) belief.probabilities[k] += probabilities[k] / count;
        mean_entropy += entropy(probabilities) / count;
    }
    belief.entropy = entropy(belief.probabilities);
    belief.mutual_information = std::max(0.0F, belief.entropy - mean_entropy);
    return belief;
}

}  // namespace

Predictor::Predictor(const Model& model, std::unique_ptr<Backend> backend, int samples)
    : Predictor{{model.architecture.input_width, model.architecture.input_height},
                model.normalisation,
                std::move(backend),
                samples} {
    masks_.resize(dropout_.emplace(model).size() * samples);
}

Predictor::Predictor(cv::Size size, const Normalisation& normalisation, std::unique_ptr<Backend> backend, int samples)
    : size_{size}, normalisation_{normalisation}, backend_{std::move(backend)}, input_(std::size_t{3} * size.area()) {
    if (samples < 1) throw std::runtime_error{"a prediction needs at least one sample"};
    logits_.resize(samples);
}

void Predictor::turn_dropout_off() {
    if (dropout_) masks_ = dropout_->mean();
    dropout_.reset();
    logits_.resize(1);
}

Prediction Predictor::predict(const cv::Mat& image, std::uint64_t seed) {
    resize(image, size_, resized_);
    normalise(resized_, normalisation_, input_);
    if (dropout_) dropout_->draw(seed, masks_);
    backend_->run(input_, masks_, logits_);
    return {pool_samples(logits_, &Logits::yaw), pool_samples(logits_, &Logits::pitch)};
}

}  // namespace wrasse::steering
