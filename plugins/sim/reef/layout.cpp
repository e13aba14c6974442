#include "layout.hpp"

#include <algorithm>
#include <array>

namespace wrasse::sim {
namespace {

constexpr vec3 vertical{0, 0, 1};
constexpr vec3 rock_tint{0.34F, 0.32F, 0.25F};

// Each kind of thing gets one chance in each square of a grid. Lengths are in metres.
constexpr double colony_spacing = 0.33;
constexpr double rock_spacing = 0.7;
constexpr double head_spacing = 4.5;
constexpr double rare_spacing = 30;
constexpr double longest_wall = 8;
constexpr int survey_object_count = 4;

enum Lottery { colonies, rocks, heads, strays, survey, vigour, stands };

struct Species {
    std::string_view shape;
    float abundance;
    float smallest, largest;  ///< Scale
    vec3 dull, bright;        ///< Colonies' tints lie between these
};

constexpr std::array<Species, 6> species{{
    {"boulder", 0.3F, 0.14F, 0.42F, {0.25F, 0.19F, 0.1F}, {0.5F, 0.39F, 0.2F}},
    {"brain", 0.08F, 0.12F, 0.3F, {0.27F, 0.27F, 0.13F}, {0.48F, 0.36F, 0.16F}},
    {"fingers", 0.27F, 0.13F, 0.3F, {0.3F, 0.25F, 0.12F}, {0.44F, 0.28F, 0.22F}},
    {"staghorn", 0.15F, 0.22F, 0.42F, {0.33F, 0.25F, 0.13F}, {0.45F, 0.38F, 0.2F}},
    {"plates", 0.14F, 0.22F, 0.46F, {0.2F, 0.21F, 0.11F}, {0.36F, 0.28F, 0.16F}},
    {"gorgonian", 0.06F, 0.2F, 0.34F, {0.3F, 0.2F, 0.18F}, {0.42F, 0.34F, 0.2F}},
}};

/// Visits one random place in each square of a grid, if that place is in `area`.
void scatter(std::uint64_t seed, double spacing, const Area& area, const std::function<void(Dice&, dvec2)>& visit) {
    const ivec2 low{glm::floor(area.low / spacing)};
    const ivec2 high{glm::floor(area.high / spacing)};
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            Dice dice{seed, {x, y}};
            const dvec2 place = (dvec2{x, y} + dvec2{dice.point()}) * spacing;
            if (area.contains(place)) visit(dice, place);
        }
    }
}

bool near_any(std::span<const Placement> things, dvec2 place, float reach) {
    return std::ranges::any_of(
        things, [&](const Placement& thing) { return glm::distance(dvec2{thing.foot}, place) < thing.radius + reach; });
}

Placement sunk_below(float z, Placement thing) {
    thing.foot.z = std::min<double>(thing.foot.z, z - thing.height);
    return thing;
}

}  // namespace

Layout::Layout(std::uint64_t seed, std::span<const Shape> shapes)
    : seed_{scramble(~seed)}, floor_{seed}, shapes_{shapes} {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        vec2& extent = extents_.emplace_back(0);
        for (const Vertex& vertex : shapes[i].mesh.vertices) {
            extent = glm::max(extent, {glm::length(vec2{vertex.position}), vertex.position.z});
        }
        (shapes[i].what == Class::rare_object ? rare_shapes_ : variants_[shapes[i].name]).push_back(i);
    }
    lay_survey_objects();
}

/// One of a kind, at uneven intervals out along one transect and back along the other, up to 0.8 m to either side.
void Layout::lay_survey_objects() {
    constexpr double run_up = 12;
    Dice dice{seed_ + survey};
    std::vector<std::size_t> unused = rare_shapes_;
    for (int i = 0; i < survey_object_count; ++i) {
        const double along =
            glm::mix(run_up, 2 * survey_corner.x, (i + dice.between(0.2F, 0.8F)) / survey_object_count);
        dvec2 place = along < survey_corner.x ? dvec2{along, 0} : dvec2{2 * survey_corner.x - along, survey_corner.y};
        place.y += dice.between(-0.8F, 0.8F);
        const auto shape = unused.begin() + dice.below(unused.size());
        survey_objects_.push_back(rare_object(dice, *shape, place));
        unused.erase(shape);
    }
}

std::vector<Placement> Layout::rare_objects(const Area& area) const {
    Placements found;
    std::ranges::copy_if(survey_objects_, std::back_inserter(found),
                         [&](const Placement& object) { return area.contains(object.foot); });
    scatter(seed_ + strays, rare_spacing, area, [&](Dice& dice, dvec2 place) {
        if (Area{dvec2{0}, survey_corner}.widened(15).contains(place)) return;
        found.push_back(rare_object(dice, rare_shapes_[dice.below(rare_shapes_.size())], place));
    });
    return found;
}

std::vector<Placement> Layout::within(const Area& area) const {
    const Area wall_anchors = area.widened(longest_wall / 2 + 2 * widest);
    const Placements rare = rare_objects(wall_anchors.widened(longest_wall / 2 + 2 * widest));
    Placements placed;
    scatter(seed_ + rocks, rock_spacing, area, [&](Dice& dice, dvec2 place) { add_rocks(dice, place, placed); });
    scatter(seed_ + colonies, colony_spacing, area, [&](Dice& dice, dvec2 place) { add_colony(dice, place, placed); });
    scatter(seed_ + heads, head_spacing, wall_anchors,
            [&](Dice& dice, dvec2 place) { add_heads(dice, place, rare, placed); });
    std::erase_if(placed, [&](const Placement& thing) {
        return thing.foot.z + thing.height > crest || near_any(rare, thing.foot, 0.5F * thing.radius);
    });
    placed.insert(placed.end(), rare.begin(), rare.end());
    std::erase_if(placed, [&](const Placement& thing) { return !area.contains(thing.foot); });
    return placed;
}

void Layout::add_rocks(Dice& dice, dvec2 place, Placements& placed) const {
    const Ground ground = floor_.at(place);
    const vec3 tint = rock_tint * dice.between(0.8F, 1.3F);
    const float size = dice.between(0, 1);
    const auto add = [&](std::string_view name, float scale) {
        placed.push_back(
            sunk_below(ground.canopy, stand(dice, any(dice, name), {place, ground.z}, vertical, scale, tint)));
    };
    if (dice.chance(0.35F * ground.rock)) {
        add("rock", 0.2F + 0.3F * size);
    } else if (dice.chance(0.02F + 0.9F * std::sqrt(ground.reef))) {
        add("rubble", 0.22F + 0.25F * size);
    } else if (dice.chance(0.05F)) {
        add("rock", 0.04F + 0.2F * size * size * size);
    }
}

void Layout::add_colony(Dice& dice, dvec2 place, Placements& placed) const {
    const Ground ground = floor_.at(place);
    const float thriving = ground.rock * (0.88F + 0.3F * noise(seed_ + vigour, place / 3.5));
    if (!dice.chance(std::max(thriving, 0.06F * ground.reef))) return;
    const float perch = ground.rock * dice.between(0, 0.06F);
    placed.push_back(
        sunk_below(ground.canopy, colony(dice, {place, ground.z + perch}, vertical + 0.15F * dice.offset())));
}

/// A head, or a row of them that makes a wall.
void Layout::add_heads(Dice& dice, dvec2 place, std::span<const Placement> rare, Placements& placed) const {
    const float reef = floor_.at(place).reef;
    if (!dice.chance(0.02F + 0.7F * reef)) return;
    const float length = dice.chance(0.2F * reef) ? dice.between(3, longest_wall) : 0;
    const dvec2 along{bearing(dice.between(0, turn))};
    const float size = dice.between(length > 0 ? 0.9F : 0.6F, 1.3F);
    for (int metre = 0; metre <= static_cast<int>(length); ++metre) {
        const dvec2 foot = place + (metre - 0.5 * length) * along;
        // The start is left clear, so that a vehicle may begin at any depth above the colonies.
        if (glm::length(foot) < 5 || near_any(rare, foot, widest)) continue;
        add_head(dice, foot, size * dice.between(0.85F, 1.1F), placed);
    }
}

void Layout::add_head(Dice& dice, dvec2 place, float size, Placements& placed) const {
    constexpr float room_for_colonies = 0.2F;
    const std::size_t shape = any(dice, "head");
    const float ground = floor_.at(place).z;
    // Where the water is too shallow, a head is smaller and up to a third buried.
    size = std::min(size, 1.5F * (crest - room_for_colonies - ground) / extents_[shape].y);
    const Placement head =
        sunk_below(crest - room_for_colonies, stand(dice, shape, {place, ground}, vertical, size, rock_tint));
    placed.push_back(head);

    const std::vector<Vertex>& vertices = shapes_[head.shape].mesh.vertices;
    for (int i = static_cast<int>(190 * size * size); i > 0; --i) {
        const Vertex& spot = vertices[dice.below(vertices.size())];
        const dvec3 foot = head.foot + dvec3{head.rotation * spot.position * (0.98F * size)};
        if (spot.normal.z < -0.2F || foot.z < floor_.at(foot).z) continue;
        placed.push_back(colony(dice, foot, head.rotation * spot.normal + vertical));
    }
}

Placement Layout::colony(Dice& dice, dvec3 foot, vec3 up) const {
    // Neighbours tend to be of one kind, as fragments and larvae settle near their parent.
    const float stand_lot = voronoi(seed_ + stands, dvec2{foot} / 1.7).lot;
    float lot = dice.chance(0.35F) ? stand_lot : dice.between(0, 1);
    const Species* kind = species.data();
    for (; kind != &species.back() && lot > kind->abundance; ++kind) lot -= kind->abundance;

    const float age = dice.between(0, 1);
    const vec3 tint = glm::mix(kind->dull, kind->bright, dice.between(0, 1));
    const vec3 variation = 1.0F + 0.1F * dice.offset();
    return stand(dice, any(dice, kind->shape), foot, up, glm::mix(kind->smallest, kind->largest, age * std::sqrt(age)),
                 tint * variation);
}

Placement Layout::rare_object(Dice& dice, std::size_t shape, dvec2 place) const {
    // It rests on the high points of the ground beneath it.
    float z = floor_.at(place).z;
    for (int i = 0; i < 6; ++i) z = std::max(z, floor_.at(place + 0.45 * dvec2{bearing(i * turn / 6)}).z - 0.03F);
    return stand(dice, shape, {place, z}, vertical, 1, vec3{1});
}

Placement Layout::stand(Dice& dice, std::size_t shape, dvec3 foot, vec3 up, float scale, vec3 tint) const {
    const vec3 z = glm::normalize(up);
    const vec3 x = glm::normalize(glm::cross(vec3{bearing(dice.between(0, turn)), 0}, z));
    const vec2 extent = scale * extents_[shape];
    const float lean = glm::length(vec2{z});
    return {shape, foot, {x, glm::cross(z, x), z}, scale, tint, extent.x, extent.y * z.z + extent.x * lean};
}

std::size_t Layout::any(Dice& dice, std::string_view name) const {
    const std::vector<std::size_t>& variants = variants_.at(name);
    return variants[dice.below(variants.size())];
}

}  // namespace wrasse::sim
