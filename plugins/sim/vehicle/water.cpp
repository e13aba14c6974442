#include "water.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace wrasse::sim {

Water::Water(const SeaState& sea, std::uint64_t seed) : current_{sea.current.x(), sea.current.y(), 0} {
    constexpr double turn = 2 * std::numbers::pi;
    std::mt19937_64 random{seed};
    const auto uniform = [&](double low, double high) { return std::uniform_real_distribution{low, high}(random); };

    const double swell_direction = uniform(0, turn);
    const double amplitude = sea.surge / std::sqrt(waves_.size());
    double shortest_period = 4;  // s. One wave from each band of 2 s.
    for (Wave& wave : waves_) {
        const double direction = swell_direction + uniform(-0.4, 0.4);
        wave.frequency = turn / uniform(shortest_period, shortest_period + 2);
        wave.phase = uniform(0, turn);
        wave.along = amplitude * Eigen::Vector3d{std::cos(direction), std::sin(direction), 0};
        wave.up = amplitude * sea.vertical_share * Eigen::Vector3d::UnitZ();
        shortest_period += 2;
    }
}

Water::Flow Water::at(double time) const {
    Flow flow{current_, Eigen::Vector3d::Zero()};
    for (const Wave& wave : waves_) {
        const double angle = wave.frequency * time + wave.phase;
        const double cosine = std::cos(angle);
        const double sine = std::sin(angle);
        flow.velocity += cosine * wave.along - sine * wave.up;
        flow.acceleration -= wave.frequency * (sine * wave.along + cosine * wave.up);
    }
    return flow;
}

}  // namespace wrasse::sim
