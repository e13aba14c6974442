#pragma once

#include "noise.hpp"

namespace wrasse::sim {

/// Nothing solid stands above this z, so that a course at a depth of 3.2 m is safe everywhere.
inline constexpr float crest = -3.5F;
/// Two transects run along the long sides of a rectangle from the origin to here, on a shallow flat.
inline constexpr dvec2 survey_corner{60, 10};

struct Ground {
    float z;
    float canopy;  ///< The z to which colonies grow. It is much smoother than the ground
    float reef;    ///< 0 on the sand plains, 1 well within a band of reef
    float rock;    ///< Over 0.5 the ground is rock, and otherwise sand
};

/// The bare ground: winding bands of reef, all joined, around plains of sand. One band runs along +x from the origin.
class SeaFloor {
public:
    explicit SeaFloor(std::uint64_t seed);

    Ground at(dvec2 place) const;
    /// Of the ripples in the sand, in radians. It grows along swell().
    double ripple_phase(dvec2 place) const;
    vec2 swell() const { return swell_; }

private:
    /// The bands follow the borders of Voronoi cells, which cannot be cut off from one another.
    float distance_from_band(dvec2 place) const;
    dvec2 meander(dvec2 place) const;

    std::uint64_t seed_;
    vec2 swell_;
    dvec2 start_;  ///< The origin, among the cells
    dvec2 ahead_;  ///< The direction of +x, among the cells
    dvec2 meander_at_start_;
};

}  // namespace wrasse::sim
