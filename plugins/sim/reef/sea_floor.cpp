#include "sea_floor.hpp"

namespace wrasse::sim {
namespace {

constexpr double band_spacing = 46;  // Metres, as are all lengths here.
constexpr float band_half_width = 6;
constexpr float flat_depth = 4.8F;
constexpr float canopy_height = 0.45F;
constexpr double ripple_length = 0.17;

/// Gives each field a seed of its own.
enum Field { cells, meander_x, meander_y, edge, basin, dunes, spurs, pockets, relief, ripples };

}  // namespace

SeaFloor::SeaFloor(std::uint64_t seed)
    : seed_{scramble(seed)}, swell_{bearing(Dice{seed_}.between(0, turn))}, meander_at_start_{meander({0, 0})} {
    // Midway between a site and its nearest neighbour is always on their border.
    const Cell home = voronoi(seed_ + cells, voronoi(seed_ + cells, {0.5, 0.5}).site);
    start_ = (home.site + home.neighbour) / 2.0;
    const dvec2 across = glm::normalize(home.neighbour - home.site);
    ahead_ = {-across.y, across.x};
}

dvec2 SeaFloor::meander(dvec2 place) const {
    return 4.0 * dvec2{noise(seed_ + meander_x, place / 23.0), noise(seed_ + meander_y, place / 23.0)};
}

float SeaFloor::distance_from_band(dvec2 place) const {
    const dvec2 p = (place + meander(place) - meander_at_start_) / band_spacing;
    return band_spacing * voronoi(seed_ + cells, start_ + p.x * ahead_ + p.y * dvec2{-ahead_.y, ahead_.x}).border;
}

Ground SeaFloor::at(dvec2 place) const {
    const float inside = band_half_width - distance_from_band(place) + 1.5F * fractal(seed_ + edge, place / 6.0, 3);
    const float offshore = ramp(3, 28, glm::distance(place, glm::clamp(place, dvec2{0}, survey_corner)));
    const float depth = flat_depth + offshore * (1.2F + 0.7F * noise(seed_ + basin, place / 70.0));
    const float sand = 0.06F * fractal(seed_ + dunes, place / 4.0, 3, 0.4F) - depth;
    const float reef = ramp(-2, 2, inside);
    if (reef == 0) return {sand, sand + canopy_height, 0, 0};

    const float rock = ramp(0.3F, 0.7F, reef * (0.88F + 0.55F * fractal(seed_ + pockets, place / 2.1, 3)));
    const float platform = sand + (0.13F + 0.3F * offshore) * (1 + noise(seed_ + spurs, place / 6.0)) * reef * reef;
    const float crust = rock * (0.13F + 0.1F * fractal(seed_ + relief, place / 1.3, 3, 0.6F));
    return {platform + crust, platform + canopy_height, reef, rock};
}

double SeaFloor::ripple_phase(dvec2 place) const {
    return turn * glm::dot(place, dvec2{swell_}) / ripple_length + 7 * fractal(seed_ + ripples, place / 1.3, 2, 0.45F);
}

}  // namespace wrasse::sim
