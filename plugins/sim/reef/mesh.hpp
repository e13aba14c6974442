/// Triangle meshes, and the three ways in which the reef's shapes are modelled.
#pragma once

#include "noise.hpp"

#include <functional>
#include <vector>

namespace wrasse::sim {

struct Vertex {
    vec3 position;
    vec3 colour;  ///< Linear reflectance, darkened where the shape shades itself
    vec3 normal{};
};

/// A place along a tube.
struct Knot {
    vec3 centre;
    float radius;
    vec3 colour;
};

struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<glm::uvec3> triangles;

    /// A grid of `size` vertices. `at` takes a point of the unit square.
    void add_sheet(ivec2 size, const std::function<Vertex(vec2)>& at);
    /// A lump that is open underneath. `at` takes a direction from its middle.
    void add_dome(int size, const std::function<Vertex(vec3)>& at);
    /// A radius of zero closes an end.
    void add_tube(int sides, const std::vector<Knot>& knots);

private:
    /// Joins the newest vertices as a grid, and gives them normals.
    void stitch(ivec2 size, bool closed);
};

/// Any unit vector at right angles to `direction`.
vec3 perpendicular(vec3 direction);

}  // namespace wrasse::sim
