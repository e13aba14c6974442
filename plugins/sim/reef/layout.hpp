#pragma once

#include "sea_floor.hpp"
#include "shapes.hpp"

#include <glm/mat3x3.hpp>

#include <map>
#include <span>

namespace wrasse::sim {

/// One shape at one place.
struct Placement {
    std::size_t shape;
    dvec3 foot;
    glm::mat3 rotation;
    float scale;
    vec3 tint;
    float radius = 0;  ///< In metres, about the foot
    float height = 0;  ///< In metres above the foot, at most
};

/// A rectangle of the sea floor, which includes its low edges only.
struct Area {
    dvec2 low, high;

    bool contains(dvec2 p) const { return p.x >= low.x && p.y >= low.y && p.x < high.x && p.y < high.y; }
    Area widened(double margin) const { return {low - margin, high + margin}; }
};

/// Decides what stands where. The answer for a place depends on the seed alone, and not on the area asked about.
class Layout {
public:
    /// No placement has a greater radius.
    static constexpr float widest = 2;

    /// `shapes` must outlive this.
    Layout(std::uint64_t seed, std::span<const Shape> shapes);

    const SeaFloor& floor() const { return floor_; }
    /// All that has its foot in `area`.
    std::vector<Placement> within(const Area& area) const;
    std::vector<Placement> rare_objects(const Area& area) const;

private:
    using Placements = std::vector<Placement>;

    void lay_survey_objects();
    void add_rocks(Dice& dice, dvec2 place, Placements& placed) const;
    void add_colony(Dice& dice, dvec2 place, Placements& placed) const;
    void add_heads(Dice& dice, dvec2 place, std::span<const Placement> rare, Placements& placed) const;
    void add_head(Dice& dice, dvec2 place, float size, Placements& placed) const;

    Placement colony(Dice& dice, dvec3 foot, vec3 up) const;
    Placement rare_object(Dice& dice, std::size_t shape, dvec2 place) const;
    Placement stand(Dice& dice, std::size_t shape, dvec3 foot, vec3 up, float scale, vec3 tint) const;
    std::size_t any(Dice& dice, std::string_view name) const;

    std::uint64_t seed_;
    SeaFloor floor_;
    std::span<const Shape> shapes_;
    std::vector<vec2> extents_;  ///< The radius and height of each shape
    std::map<std::string_view, std::vector<std::size_t>> variants_;
    std::vector<std::size_t> rare_shapes_;
    Placements survey_objects_;
};

}  // namespace wrasse::sim
