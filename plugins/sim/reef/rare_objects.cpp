#include "shapes.hpp"

#include <utility>

namespace wrasse::sim {
namespace {

/// Turns a profile of (distance along the axis, radius) about the axis.
void add_turned(Mesh& mesh, vec3 base, vec3 axis, vec3 colour, std::initializer_list<vec2> profile) {
    std::vector<Knot> knots;
    for (const vec2 point : profile) knots.push_back({base + point.x * glm::normalize(axis), point.y, colour});
    mesh.add_tube(20, knots);
}

/// A line of even thickness along `path`, which takes 0 to 1.
void add_line(Mesh& mesh, int steps, float radius, vec3 colour, const std::function<vec3(float)>& path) {
    std::vector<Knot> knots;
    knots.reserve(steps + 1);
    for (int i = 0; i <= steps; ++i) knots.push_back({path(static_cast<float>(i) / steps), radius, colour});
    mesh.add_tube(radius < 0.03F ? 5 : 12, knots);
}

/// A yellow mooring line, dropped in loose coils.
Mesh rope() {
    Mesh mesh;
    add_line(mesh, 500, 0.02F, {0.55F, 0.45F, 0.12F}, [](float t) {
        const vec2 wander{noise(1, dvec2{9 * t, 0.5}), noise(2, dvec2{9 * t, 0.5})};
        return vec3{(0.14F + 0.48F * t) * bearing(11 * turn * t) + 0.12F * wander,
                    0.07F + 0.04F * noise(3, dvec2{40 * t, 0.5})};
    });
    return mesh;
}

Mesh amphorae() {
    constexpr vec3 terracotta{0.45F, 0.2F, 0.11F};
    Mesh mesh;
    for (const auto& [toe, heading] : {std::pair{vec3{-0.55F, 0.12F, 0.1F}, vec3{1, 0.25F, 0.12F}},
                                       std::pair{vec3{0.6F, -0.15F, 0.08F}, vec3{-1, -0.2F, 0.16F}}}) {
        const vec3 axis = glm::normalize(heading);
        add_turned(mesh, toe, axis, terracotta,
                   {{0, 0},
                    {0.02, 0.035},
                    {0.14, 0.05},
                    {0.3, 0.14},
                    {0.5, 0.2},
                    {0.68, 0.215},
                    {0.78, 0.18},
                    {0.85, 0.07},
                    {1.06, 0.06},
                    {1.08, 0.085},
                    {1.12, 0.085},
                    {1.121, 0.04}});
        for (const float side : {-1.0F, 1.0F}) {
            add_line(mesh, 8, 0.022F, terracotta, [&, base = toe](float t) {
                const vec2 arc = bearing(0.25F * turn * t);
                return base + (0.78F + 0.25F * arc.y) * axis + side * (0.05F + 0.13F * arc.x) * perpendicular(axis);
            });
        }
    }
    return mesh;
}

/// A violet Turbinaria, scrolled like a lettuce.
Mesh scroll_coral() {
    Mesh mesh;
    for (int whorl = 0; whorl < 6; ++whorl) {
        mesh.add_sheet({6, 97}, [&](vec2 at) -> Vertex {
            const float frill = std::sin(turn * at.y * (9 - whorl) + 2.0F * whorl);
            const float reach = (0.64F - 0.1F * whorl) * (0.3F + 0.7F * at.x) * (1 + 0.13F * at.x * frill);
            return {{reach * bearing(turn * at.y), at.x * (0.16F + 0.05F * whorl + 0.04F * at.x * frill)},
                    glm::mix(vec3{0.24F, 0.1F, 0.27F} * (0.3F + at.x), vec3{0.5F, 0.38F, 0.55F}, ramp(0.8F, 1, at.x))};
        });
    }
    return mesh;
}

/// A rusty anchor on its heap of chain.
Mesh anchor() {
    constexpr vec3 rust{0.23F, 0.08F, 0.04F};
    Mesh mesh;
    add_turned(mesh, {-0.65F, 0, 0.12F}, {1, 0, 0.05F}, rust, {{0, 0}, {0.03, 0.075}, {1.25, 0.055}, {1.28, 0}});
    add_turned(mesh, {0.48F, -0.5F, 0.08F}, {0, 1, 0.2F}, rust, {{0, 0}, {0.03, 0.05}, {0.97, 0.05}, {1, 0}});
    add_line(mesh, 12, 0.065F, rust,
             [](float t) { return vec3{-0.6F * bearing(2.2F * (t - 0.5F)) - vec2{0.03F, 0}, 0.1F}; });
    for (const float side : {-1.0F, 1.0F}) {
        add_turned(mesh, {-0.46F, 0.42F * side, 0.1F}, {1, 0.6F * side, 0}, rust, {{0, 0}, {0.06, 0.14}, {0.42, 0}});
    }
    for (int link = 0; link < 46; ++link) {
        const float angle = 1.9F * std::sqrt(link + 1.0F);
        const vec3 middle{vec2{0.12F, 0} + 0.034F * angle * bearing(angle), 0.06F};
        const vec3 along{bearing(angle + turn / 4), 0};
        const vec3 across{0.8F * bearing(angle), link % 2 == 0 ? 0.6F : -0.6F};
        add_line(mesh, 8, 0.017F, rust, [&](float t) {
            const vec2 ring = bearing(turn * t);
            return middle + 0.085F * ring.x * along + 0.045F * ring.y * across;
        });
    }
    return mesh;
}

/// A lorry's tyre, once a fender.
Mesh tyre() {
    Mesh mesh;
    mesh.add_sheet({97, 13}, [](vec2 at) -> Vertex {
        const vec2 section = bearing(turn * at.y);
        const vec2 squared = glm::sign(section) * glm::sqrt(glm::abs(section));
        const float tread = section.x > 0.3F ? 0.012F * std::cos(24 * turn * at.x) : 0;
        return {{(0.42F + 0.15F * squared.x + tread) * bearing(turn * at.x), 0.13F + 0.13F * squared.y},
                {0.022F, 0.024F, 0.032F}};
    });
    return mesh;
}

/// A blue plastic drum, on its side.
Mesh drum() {
    Mesh mesh;
    add_turned(mesh, {-0.48F, 0, 0.22F}, {1, 0, 0.04F}, {0.06F, 0.13F, 0.3F},
               {{0, 0},
                {0.001, 0.27},
                {0.03, 0.3},
                {0.28, 0.3},
                {0.31, 0.32},
                {0.34, 0.3},
                {0.62, 0.3},
                {0.65, 0.32},
                {0.68, 0.3},
                {0.93, 0.3},
                {0.96, 0.27},
                {0.961, 0}});
    return mesh;
}

/// A tangle of green trawl net, with its floats.
Mesh net() {
    const auto drape = [](vec2 at) {
        const vec2 square = 2.0F * at - 1.0F;
        const vec2 p = 0.62F * square * glm::sqrt(1.0F - 0.4F * vec2{square.y * square.y, square.x * square.x});
        const dvec2 fold{3.0F * at};
        return vec3{p + 0.09F * vec2{noise(4, fold), noise(5, fold)},
                    0.05F + 0.2F * ramp(0.6F, 0, glm::length(p)) * (1 + 0.7F * noise(6, fold))};
    };
    constexpr vec3 twine{0.06F, 0.24F, 0.14F};
    Mesh mesh;
    for (int i = 0; i <= 26; ++i) {
        const float strand = i / 26.0F;
        add_line(mesh, 16, 0.009F, twine, [&](float t) { return drape({t, strand}); });
        add_line(mesh, 16, 0.009F, twine, [&](float t) { return drape({strand, t}); });
        if (i % 6 != 1) continue;
        mesh.add_dome(9, [&](vec3 d) -> Vertex { return {drape({strand, 0}) + 0.06F * d, {0.6F, 0.22F, 0.06F}}; });
    }
    return mesh;
}

}  // namespace

std::vector<Shape> rare_shapes() {
    std::vector<Shape> shapes;
    shapes.push_back({"rope", Class::rare_object, Grain::wear, rope()});
    shapes.push_back({"amphorae", Class::rare_object, Grain::wear, amphorae()});
    shapes.push_back({"scroll coral", Class::rare_object, Grain::polyps, scroll_coral()});
    shapes.push_back({"anchor", Class::rare_object, Grain::wear, anchor()});
    shapes.push_back({"tyre", Class::rare_object, Grain::wear, tyre()});
    shapes.push_back({"drum", Class::rare_object, Grain::wear, drum()});
    shapes.push_back({"net", Class::rare_object, Grain::wear, net()});
    return shapes;
}

}  // namespace wrasse::sim
