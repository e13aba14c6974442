#pragma once

#include "embree.hpp"
#include "layout.hpp"

namespace wrasse::sim {

/// What shading needs to know of a place on the sea floor.
struct Site {
    float rock;    ///< As in Ground
    float ripple;  ///< Phase, in radians
    vec2 canopy;   ///< The mean z of the tops of things within about 0.2 m, and within about 0.8 m
};

/// A square of the reef. Tile (0, 0) is centred on the origin.
class Tile {
public:
    static constexpr double side = 8;  ///< Metres

    Tile(const Layout& layout, ivec2 index);

    /// The ground, with x and y from the tile's centre.
    const Mesh& mesh() const { return mesh_; }
    const Bvh& bvh() const { return bvh_; }
    const std::vector<Placement>& placements() const { return placements_; }
    /// `place` is from the tile's centre.
    Site site(vec2 place) const;

private:
    Mesh survey(const Layout& layout, dvec2 centre);

    std::vector<Placement> placements_;
    std::vector<Site> sites_;
    Mesh mesh_;
    Bvh bvh_;
};

}  // namespace wrasse::sim
