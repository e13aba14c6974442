/// Randomness that depends only on a seed and a place, so that any part of the reef can be made at any time.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstdint>
#include <numbers>

namespace wrasse::sim {

using glm::dvec2;
using glm::dvec3;
using glm::ivec2;
using glm::vec2;
using glm::vec3;

inline constexpr float turn = 2 * std::numbers::pi_v<float>;

/// SplitMix64's step and finaliser.
constexpr std::uint64_t scramble(std::uint64_t bits) {
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/// A stream of random numbers. C++ leaves the order of arguments open, so roll at most once in an expression.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_{seed} {}
    Dice(std::uint64_t seed, ivec2 cell)
        : state_{scramble(seed) + cell.x * 0xd1b54a32d192ed03 + cell.y * 0xaef17502108ef2d9} {}

    std::uint64_t bits() { return state_ = scramble(state_); }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(bits() >> 40) * 0x1p-24F; }
    bool chance(float probability) { return between(0, 1) < probability; }
    int below(std::size_t count) { return static_cast<int>((bits() >> 32) * count >> 32); }
    /// In the unit square.
    vec2 point() { return {between(0, 1), between(0, 1)}; }
    /// In the cube from -1 to 1.
    vec3 offset() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }

private:
    std::uint64_t state_;
};

/// Perlin's noise: smooth, mostly within ±1, with features one unit across. A `period` makes it repeat.
float noise(std::uint64_t seed, dvec2 at, int period = 0);
float noise(std::uint64_t seed, vec3 at);
/// A sum of octaves, each twice as fine as the last and `gain` times as strong.
float fractal(std::uint64_t seed, dvec2 at, int octaves, float gain = 0.5F, int period = 0);

/// The two nearest of a set of sites, one in each unit square.
struct Cell {
    dvec2 site, neighbour;
    float distance;  ///< To `site`
    float border;    ///< Distance to the border between the two
    float lot;       ///< From 0 to 1, and the same throughout the cell
};
Cell voronoi(std::uint64_t seed, dvec2 at, int period = 0);

/// From 0 at `from` to 1 at `to`, which may be the smaller.
inline float ramp(float from, float to, float x) { return glm::smoothstep(0.0F, 1.0F, (x - from) / (to - from)); }

inline vec2 bearing(float angle) { return {std::cos(angle), std::sin(angle)}; }

}  // namespace wrasse::sim
