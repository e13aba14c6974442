#pragma once

#include <cstdint>
#include <optional>

namespace wrasse::steering {

/// How long to train, and how fast to learn on the way.
struct Schedule {
    double learning_rate = 1e-4;
    /// Rises to `learning_rate` and falls to nothing (Smith and Topin, 2019), rather than holding it.
    bool one_cycle = false;
    std::int64_t steps = 10'000;
    std::optional<double> minutes{};

    /// From 0 to 1, by whichever of the two limits is nearer.
    double share_done(std::int64_t steps_done, double seconds) const;
    double rate_at(double share) const;
};

}  // namespace wrasse::steering
