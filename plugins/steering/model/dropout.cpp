#include "model/dropout.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace wrasse::steering {
namespace {

float mask_factor(float odds, float u) {
    // At this temperature 1 - z = 1 / (1 + r^(3/2)), with r = odds(p) odds(u): a square root, and no logarithms.
    static_assert(dropout_temperature == 2.0F / 3);
    const float r = odds * u / (1 - u);
    return (1 + odds) / (1 + r * std::sqrt(r));
}

}  // namespace

Dropout::Dropout(const Model& model) {
    for (const Layer& layer : layers(model.architecture)) {
        const float logit = std::min(model.values(dropout_logit(layer))[0], 20.0F);  // Keeps the cube below finite
        odds_.insert(odds_.end(), layer.out.channels, std::exp(logit));
    }
}

void Dropout::draw(std::uint64_t seed, std::span<float> masks) const {
    std::mt19937_64 random{seed};
    for (std::size_t start = 0; start + size() <= masks.size(); start += size()) {
        for (std::size_t channel = 0; channel < size(); ++channel) {
            masks[start + channel] = mask_factor(odds_[channel], static_cast<float>(random() >> 40) * 0x1p-24F);
        }
    }
}

std::vector<float> Dropout::mean() const {
    constexpr int steps = 1024;
    std::vector<float> means(size());
    for (std::size_t channel = 0; channel < size(); ++channel) {
        for (int step = 0; step < steps; ++step) {
            means[channel] += mask_factor(odds_[channel], (static_cast<float>(step) + 0.5F) / steps) / steps;
        }
    }
    return means;
}

}  // namespace wrasse::steering
