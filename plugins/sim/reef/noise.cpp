#include "noise.hpp"

namespace wrasse::sim {
namespace {

ivec2 wrapped(ivec2 cell, int period) { return period == 0 ? cell : (cell + period) % period; }

}  // namespace

float noise(std::uint64_t seed, dvec2 at, int period) {
    const dvec2 corner = glm::floor(at);
    const vec2 within{at - corner};
    const auto slope = [&](ivec2 step) {
        const std::uint64_t bits = Dice{seed, wrapped(ivec2{corner} + step, period)}.bits();
        const vec2 gradient{static_cast<std::int16_t>(bits), static_cast<std::int16_t>(bits >> 16)};
        return glm::dot(gradient, within - vec2{step}) * 0x1p-14F;
    };
    const vec2 blend = glm::smoothstep(0.0F, 1.0F, within);
    return glm::mix(glm::mix(slope({0, 0}), slope({1, 0}), blend.x), glm::mix(slope({0, 1}), slope({1, 1}), blend.x),
                    blend.y);
}

float noise(std::uint64_t seed, vec3 at) {
    const float layer = std::floor(at.z);
    const std::uint64_t below = seed + static_cast<std::int64_t>(layer);
    const dvec2 across{at};
    return glm::mix(noise(below, across + 0.37 * layer), noise(below + 1, across + 0.37 * (layer + 1)),
                    ramp(0, 1, at.z - layer));
}

float fractal(std::uint64_t seed, dvec2 at, int octaves, float gain, int period) {
    float sum = 0;
    float strength = 1;
    for (int octave = 0; octave < octaves; ++octave, at = 2.0 * at + 0.31, strength *= gain, period *= 2) {
        seed = scramble(seed);
        sum += strength * noise(seed, at, period);
    }
    return sum;
}

Cell voronoi(std::uint64_t seed, dvec2 at, int period) {
    const ivec2 square{glm::floor(at)};
    Cell cell{};
    double first = INFINITY;
    double second = INFINITY;
    for (int i = 0; i < 9; ++i) {
        const ivec2 other = square + ivec2{i % 3 - 1, i / 3 - 1};
        Dice dice{seed, wrapped(other, period)};
        const dvec2 site = dvec2{other} + dvec2{0.1F + 0.8F * dice.point()};
        const double squared = glm::dot(site - at, site - at);
        if (squared < first) {
            second = first;
            cell.neighbour = cell.site;
            first = squared;
            cell.site = site;
            cell.lot = dice.between(0, 1);
        } else if (squared < second) {
            second = squared;
            cell.neighbour = site;
        }
    }
    cell.distance = std::sqrt(first);
    cell.border = (second - first) / (2 * glm::distance(cell.site, cell.neighbour));
    return cell;
}

}  // namespace wrasse::sim
