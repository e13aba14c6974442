#pragma once

#include <cstddef>
#include <cstdint>

namespace wrasse::topics {

/// SplitMix64. Its state is one number, and unlike <random>'s distributions it is the same in every standard library.
struct Random {
    std::uint64_t state = 0;

    std::uint64_t next() {
        std::uint64_t bits = state += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    /// Uniform on [0, 1).
    double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

    /// Uniform on 0 to `count` - 1, for a count far below 2^32.
    std::size_t below(std::size_t count) { return (next() >> 32) * count >> 32; }
};

}  // namespace wrasse::topics
