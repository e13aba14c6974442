/// Tiling textures, computed once.
#pragma once

#include "reef/shapes.hpp"

#include <glm/vec4.hpp>

namespace wrasse::sim {

/// Brightness (about 1), a stain (0 to 1), and the slope of the surface along x and y.
using Texel = glm::vec4;

class Texture {
public:
    /// `at` takes a point of the unit square, and gives brightness, stain and height in widths of the texture.
    explicit Texture(const std::function<vec3(dvec2)>& at);

    /// The mean over about `footprint`. Both arguments are in widths of the texture.
    Texel sample(vec2 at, float footprint) const;

private:
    std::vector<std::vector<Texel>> levels_;  ///< Each half as wide as the last
};

const Texture& texture_of(Grain grain);
/// The net of light that waves throw on the bottom.
const Texture& caustics();

}  // namespace wrasse::sim
