#include "tile.hpp"

#include <algorithm>

namespace wrasse::sim {
namespace {

constexpr int cells_across = 64;
constexpr double cell_side = Tile::side / cells_across;
constexpr int blur_margin = 10;  // Cells: as far as the canopy is blurred, so that tiles agree where they meet.
constexpr int relief_side = cells_across + 1 + 2 * blur_margin;

/// Heights over the tile and its margin.
struct Relief {
    std::vector<float> z = std::vector<float>(relief_side * relief_side);

    float& operator[](ivec2 cell) { return z[cell.y * relief_side + cell.x]; }

    /// Counts a thing as the upper half of an ellipsoid. `foot` is in cells.
    void raise(const Placement& thing, vec2 foot) {
        const float radius = 0.85F * thing.radius / cell_side;
        const ivec2 low = glm::max(ivec2{glm::ceil(foot - radius)}, 0);
        const ivec2 high = glm::min(ivec2{glm::floor(foot + radius)}, relief_side - 1);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const vec2 out = (vec2{x, y} - foot) / radius;
                const float inside = 1 - glm::dot(out, out);
                float& top = (*this)[{x, y}];
                if (inside > 0) top = std::max<float>(top, thing.foot.z + 0.85F * thing.height * std::sqrt(inside));
            }
        }
    }

    /// A box filter. It leaves rubbish within `radius` of the edge.
    Relief blurred(int radius) const {
        Relief result = *this;
        for (const int stride : {1, relief_side}) {
            const std::vector<float> before = result.z;
            for (int i = radius * stride; i < relief_side * relief_side - radius * stride; ++i) {
                float sum = 0;
                for (int offset = -radius; offset <= radius; ++offset) sum += before[i + offset * stride];
                result.z[i] = sum / (2 * radius + 1);
            }
        }
        return result;
    }
};

}  // namespace

Tile::Tile(const Layout& layout, ivec2 index) : mesh_{survey(layout, dvec2{index} * side)}, bvh_{mesh_} {}

Mesh Tile::survey(const Layout& layout, dvec2 centre) {
    const Area area = Area{centre, centre}.widened(side / 2);
    const dvec2 corner = area.low - blur_margin * cell_side;
    Relief ground;
    Relief rock;
    for (int i = 0; i < relief_side * relief_side; ++i) {
        const Ground here = layout.floor().at(corner + cell_side * dvec2{i % relief_side, i / relief_side});
        ground.z[i] = here.z;
        rock.z[i] = here.rock;
    }
    Relief tops = ground;
    for (const Placement& thing : layout.within(area.widened(blur_margin * cell_side + Layout::widest))) {
        tops.raise(thing, (dvec2{thing.foot} - corner) / cell_side);
        if (area.contains(thing.foot)) placements_.push_back(thing);
    }
    Relief near = tops.blurred(1);
    Relief wide = near.blurred(4).blurred(5);

    Mesh mesh;
    mesh.add_sheet(ivec2{cells_across + 1}, [&](vec2 at) -> Vertex {
        return {{(at - 0.5F) * static_cast<float>(side), ground[ivec2{at * float{cells_across}} + blur_margin]},
                vec3{1}};
    });
    const double whole_ripples = turn * std::round(layout.floor().ripple_phase(centre) / turn);
    for (int i = 0; Vertex & vertex : mesh.vertices) {
        const ivec2 cell = ivec2{i % (cells_across + 1), i / (cells_across + 1)} + blur_margin;
        ++i;
        vertex.normal = glm::normalize(vec3{ground[cell - ivec2{1, 0}] - ground[cell + ivec2{1, 0}],
                                            ground[cell - ivec2{0, 1}] - ground[cell + ivec2{0, 1}], 2 * cell_side});
        const float ripple = layout.floor().ripple_phase(centre + dvec2{vertex.position}) - whole_ripples;
        sites_.push_back({rock[cell], ripple, {near[cell], wide[cell]}});
    }
    return mesh;
}

Site Tile::site(vec2 place) const {
    const vec2 at = place / static_cast<float>(cell_side) + cells_across / 2.0F;
    const ivec2 cell = glm::clamp(ivec2{at}, 0, cells_across - 1);
    const vec2 within = at - vec2{cell};
    const auto mix = [](const Site& a, const Site& b, float t) -> Site {
        return {glm::mix(a.rock, b.rock, t), glm::mix(a.ripple, b.ripple, t), glm::mix(a.canopy, b.canopy, t)};
    };
    const Site* row = &sites_[cell.y * (cells_across + 1) + cell.x];
    return mix(mix(row[0], row[1], within.x), mix(row[cells_across + 1], row[cells_across + 2], within.x), within.y);
}

}  // namespace wrasse::sim
