#pragma once

#include "train/settings.hpp"

namespace wrasse::steering {

/// Random weights, or those of `start.from`: a steering model, or a ResNet-18 with torchvision's and timm's names,
/// which is given new heads.
Model starting_model(const Start& start, std::uint64_t seed);

}  // namespace wrasse::steering
