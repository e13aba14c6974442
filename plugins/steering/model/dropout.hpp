/// Concrete dropout of whole channels (Gal, Hron and Kendall, 2017).
#pragma once

#include "model/model.hpp"

namespace wrasse::steering {

inline constexpr float dropout_temperature = 2.0F / 3;

/// Draws masks from the distribution that the network was trained under. For a rate p and a uniform u, a channel's
/// factor is (1 - z) / (1 - p), where z = sigmoid((logit p + logit u) / temperature).
class Dropout {
public:
    explicit Dropout(const Model& model);

    /// Of one sample's masks.
    std::size_t size() const { return odds_.size(); }

    /// Fills `masks` with as many samples as it holds. The same seed gives the same masks.
    void draw(std::uint64_t seed, std::span<float> masks) const;

    /// The mean of all masks, which stands for no dropout. The relaxation makes it differ from 1.
    std::vector<float> mean() const;

private:
    std::vector<float> odds_;  ///< For each channel, p / (1 - p)
};

}  // namespace wrasse::steering
