#include "contact.hpp"

#include <algorithm>

namespace wrasse::sim {

/// Two convex solids are apart if one of these thirteen axes separates them.
bool meets_hull(const Triangle& corners) {
    const auto separates = [&](vec3 axis) {
        const auto [low, high] =
            std::minmax({glm::dot(corners[0], axis), glm::dot(corners[1], axis), glm::dot(corners[2], axis)});
        const float reach = glm::dot(half_hull, glm::abs(axis));
        return low > reach || high < -reach;
    };
    for (const vec3 face : {vec3{0, 0, 1}, vec3{0, 1, 0}, vec3{1, 0, 0}}) {
        if (separates(face)) return false;
        for (int edge = 0; edge < 3; ++edge) {
            if (separates(glm::cross(face, corners[(edge + 1) % 3] - corners[edge]))) return false;
        }
    }
    return !separates(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
}

bool touches(Reef& reef, const Placing& body) {
    const auto around = reef.around(body.position);
    if (body.position.z < reef.layout().floor().at(body.position).z) return true;

    const vec3 middle = around->local(body.position);
    const auto meets = [&](Triangle corners) {
        for (vec3& corner : corners) corner = (corner - middle) * body.axes;
        return meets_hull(corners);
    };
    // One sphere round a hull so flat would take in thousands of triangles below it. Six small ones do not.
    constexpr vec3 half_part = half_hull / vec3{3, 2, 1};
    for (const unsigned instance : around->near(middle, glm::length(half_hull))) {
        for (const vec2 part : {vec2{-2, -1}, {-2, 1}, {0, -1}, {0, 1}, {2, -1}, {2, 1}}) {
            const vec3 centre = middle + body.axes * (half_part * vec3{part, 0});
            if (around->any_triangle(instance, centre, glm::length(half_part), meets)) return true;
        }
    }
    return false;
}

}  // namespace wrasse::sim
