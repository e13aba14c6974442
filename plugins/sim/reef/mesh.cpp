#include "mesh.hpp"

#include <algorithm>

namespace wrasse::sim {

vec3 perpendicular(vec3 direction) {
    const bool upright = std::abs(direction.z) > 0.9F * glm::length(direction);
    return glm::normalize(glm::cross(direction, upright ? vec3{1, 0, 0} : vec3{0, 0, 1}));
}

void Mesh::add_sheet(ivec2 size, const std::function<Vertex(vec2)>& at) {
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) vertices.push_back(at(vec2{x, y} / vec2{size - 1}));
    }
    stitch(size, false);
}

void Mesh::add_dome(int size, const std::function<Vertex(vec3)>& at) {
    // Nested squares become circles of latitude, which leaves neither a seam nor a pinch at the top.
    add_sheet({size, size}, [&](vec2 square) {
        const vec2 p = 2.0F * square - 1.0F;
        const float from_top = 0.38F * turn * std::max(std::abs(p.x), std::abs(p.y));
        return at({std::sin(from_top) * bearing(std::atan2(p.y, p.x)), std::cos(from_top)});
    });
}

void Mesh::add_tube(int sides, const std::vector<Knot>& knots) {
    vec3 across = perpendicular(knots[1].centre - knots[0].centre);
    for (std::size_t i = 0; i < knots.size(); ++i) {
        const Knot& before = knots[i == 0 ? 0 : i - 1];
        const Knot& after = knots[std::min(i + 1, knots.size() - 1)];
        const vec3 along = glm::normalize(after.centre - before.centre);
        across = glm::normalize(across - along * glm::dot(across, along));
        for (int side = 0; side < sides; ++side) {
            const vec2 spoke = knots[i].radius * bearing(turn * side / sides);
            vertices.push_back(
                {knots[i].centre + spoke.x * across + spoke.y * glm::cross(along, across), knots[i].colour});
        }
    }
    stitch({sides, knots.size()}, true);
}

void Mesh::stitch(ivec2 size, bool closed) {
    const std::size_t first = vertices.size() - size.x * size.y;
    const auto index = [&](int x, int y) { return first + y * size.x + x % size.x; };
    const auto join = [&](glm::uvec3 corners) {
        const vec3 a = vertices[corners.x].position;
        const vec3 area = glm::cross(vertices[corners.y].position - a, vertices[corners.z].position - a);
        if (area == vec3{0}) return;
        triangles.push_back(corners);
        for (int i = 0; i < 3; ++i) vertices[corners[i]].normal += area;
    };
    for (int y = 0; y + 1 < size.y; ++y) {
        for (int x = 0; x < size.x - (closed ? 0 : 1); ++x) {
            join({index(x, y), index(x + 1, y), index(x, y + 1)});
            join({index(x + 1, y), index(x + 1, y + 1), index(x, y + 1)});
        }
    }
    for (std::size_t i = first; i < vertices.size(); ++i) {
        vec3& normal = vertices[i].normal;
        normal = normal == vec3{0} ? vec3{0, 0, 1} : glm::normalize(normal);
    }
}

}  // namespace wrasse::sim
