#pragma once

#include "train/settings.hpp"

#include <atomic>

namespace wrasse::steering {

/// Fills `settings.out` with the model, its checkpoint and its report, and tells of its progress on the standard error.
/// Once `interrupted` is set, it saves a checkpoint and throws.
void train(const Settings& settings, const std::atomic<bool>& interrupted);

}  // namespace wrasse::steering
