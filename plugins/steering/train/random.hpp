#pragma once

#include <cstdint>
#include <random>

namespace wrasse::steering {

enum class Purpose : std::uint8_t { weights, order, noise, training, validation };

/// Each draw follows from the run's seed and from what it is for, so it is the same on any thread and after a resume.
inline std::mt19937_64 random_for(std::uint64_t seed, Purpose purpose, std::uint64_t index = 0) {
    std::seed_seq words{seed, seed >> 32, static_cast<std::uint64_t>(purpose), index, index >> 32};
    return std::mt19937_64{words};
}

}  // namespace wrasse::steering
