#include "shapes.hpp"

#include <algorithm>

namespace wrasse::sim {
namespace {

constexpr vec3 skyward{0, 0, 1};
/// Growing edges have yet to take up algae, and are paler than the tint.
constexpr vec3 new_growth{1.7F, 1.8F, 2.3F};

/// The `i`th of `count` directions, spread evenly from straight up to a z of `lowest`.
vec3 spread(int i, int count, float lowest) {
    const float z = glm::mix(1.0F, lowest, (i + 0.5F) / count);
    return {std::sqrt(1 - z * z) * bearing(2.39996F * i), z};
}

/// Rounded lobes that crowd over a sphere.
class Lobes {
public:
    Lobes(Dice& dice, int count) : size_{2.5F / std::sqrt(static_cast<float>(count))} {
        for (int i = 0; i < count; ++i) {
            const vec3 middle = glm::normalize(spread(i, count, -0.8F) + 0.5F * size_ * dice.offset());
            lobes_.push_back({middle, dice.between(0.65F, 1)});
        }
    }

    /// From 0 in a crease to 1 on the tallest lobe.
    float operator()(vec3 direction) const {
        float highest = 0;
        for (const auto& [middle, height] : lobes_) {
            const vec3 away = (direction - middle) / size_;
            highest = std::max(highest, height * (1 - glm::dot(away, away)));
        }
        return highest;
    }

private:
    struct Lobe {
        vec3 middle;
        float height;
    };
    float size_;
    std::vector<Lobe> lobes_;
};

/// Porites.
Mesh boulder(Dice& dice) {
    const Lobes large{dice, 12};
    const Lobes small{dice, 50 + dice.below(90)};
    Mesh mesh;
    mesh.add_dome(64, [&](vec3 d) -> Vertex {
        const float lobe = large(d);
        const float knob = small(d);
        const float light = (0.25F + 0.85F * ramp(0.1F, 0.8F, knob)) * (0.5F + 0.6F * lobe);
        return {d * (0.5F + 0.36F * lobe + 0.24F * knob) * vec3{1, 1, 0.9F} + 0.2F * skyward, vec3{light}};
    });
    return mesh;
}

/// Diploria.
Mesh brain(Dice& dice) {
    const std::uint64_t seed = dice.bits();
    Mesh mesh;
    mesh.add_dome(21, [&](vec3 d) -> Vertex {
        return {d * (0.9F + 0.1F * noise(seed, 1.2F * d)) * vec3{1, 1, 0.8F} + 0.25F * skyward,
                vec3{0.4F + 0.6F * ramp(-0.5F, 0.4F, d.z)}};
    });
    return mesh;
}

/// Pocillopora.
Mesh fingers(Dice& dice) {
    const int count = 70 + dice.below(90);
    const float girth = 0.85F / std::sqrt(static_cast<float>(count));
    const auto squashed = [](vec3 p) { return p * vec3{1, 1, 0.85F} + 0.15F * skyward; };
    Mesh mesh;
    mesh.add_dome(7, [&](vec3 d) -> Vertex { return {squashed(0.55F * d), vec3{0.1F}}; });
    for (int i = 0; i < count; ++i) {
        const vec3 root = spread(i, count, -0.1F);
        const vec3 tip = glm::normalize(root + girth * dice.offset() + 0.15F * skyward);
        const float length = dice.between(0.82F, 1.02F);
        mesh.add_tube(5, {{squashed(0.5F * root), 0.8F * girth, vec3{0.12F}},
                          {squashed((length - girth) * tip), girth, vec3{0.9F}},
                          {squashed((length - 0.3F * girth) * tip), 0.65F * girth, 0.8F * new_growth},
                          {squashed(length * tip), 0, new_growth}});
    }
    return mesh;
}

struct Habit {
    float length;  ///< Of a branch, from one fork to the next
    float girth;
    vec3 wander;  ///< How far a fork departs from its parent, along each axis
    float lift;   ///< How much branches turn upward
};

void grow(Mesh& mesh, Dice& dice, const Habit& habit, vec3 from, vec3 heading, int forks) {
    const float length = habit.length * dice.between(0.7F, 1.3F);
    const vec3 to = from + length * heading;
    const float girth = habit.girth * (1 + 0.15F * forks);
    const auto shade = [](vec3 p) { return vec3{0.2F + 0.9F * ramp(0, 0.7F, p.z)}; };
    std::vector<Knot> knots{{from - girth * heading, 1.15F * girth, shade(from)}, {to, girth, shade(to)}};
    if (forks == 0) knots.push_back({to + 2.5F * girth * heading, 0, new_growth});
    mesh.add_tube(5, knots);
    for (int child = 0; forks > 0 && child < 2; ++child) {
        const vec3 swerve = habit.wander * dice.offset();
        grow(mesh, dice, habit, to, glm::normalize(heading + swerve + habit.lift * skyward), forks - 1);
    }
}

/// Acropora.
Mesh staghorn(Dice& dice) {
    constexpr int trunks = 16;
    Mesh mesh;
    for (int i = 0; i < trunks; ++i) {
        const vec3 heading = spread(i, trunks, 0.05F);
        grow(mesh, dice, {0.22F, 0.03F, vec3{0.8F}, 0.15F}, vec3{0.25F * vec2{heading}, 0}, heading, 3);
    }
    return mesh;
}

/// Montipora: tiers of plates, each on a stalk.
Mesh plates(Dice& dice) {
    const int count = 4 + dice.below(5);
    Mesh mesh;
    for (int i = 0; i < count; ++i) {
        const float tier = static_cast<float>(i) / count;
        const vec3 middle{0.5F * (1 - tier) * bearing(2.4F * i), 0.22F + 0.5F * tier};
        const float size = dice.between(0.42F, 0.6F);
        const std::uint64_t seed = dice.bits();
        mesh.add_sheet({7, 49}, [&](vec2 at) -> Vertex {
            const vec2 out = bearing(turn * at.y);
            const float r = std::sqrt(at.x);
            const float reach = size * r * (1 + 0.16F * fractal(seed, 1.3F * out, 3, 0.55F));
            const float rise =
                0.12F * r * r * (1 + noise(seed, dvec2{1.7F * out})) + 0.3F * reach * glm::dot(out, vec2{middle});
            return {middle + vec3{reach * out, rise},
                    glm::mix(vec3{0.45F + 0.5F * at.x}, 0.9F * new_growth, ramp(0.84F, 1, at.x))};
        });
        mesh.add_tube(
            5, {{0.4F * middle - 0.4F * skyward, 0.2F, vec3{0.1F}}, {middle - 0.04F * skyward, 0.12F, vec3{0.2F}}});
    }
    return mesh;
}

/// Gorgonians, which branch in one plane or in a sheaf.
Mesh gorgonian(Dice& dice, bool fan) {
    Mesh mesh;
    for (int i = 0; i < 5; ++i) {
        if (fan) {
            grow(mesh, dice, {0.21F, 0.014F, {0.8F, 0.08F, 0.5F}, 0.1F}, {},
                 glm::normalize(vec3{0.45F * (i - 2), 0, 1}), 5);
        } else {
            grow(mesh, dice, {0.33F, 0.028F, vec3{0.7F}, 0.6F}, {}, spread(i, 5, 0.2F), 3);
        }
    }
    return mesh;
}

/// Old reef, pitted and ledged. The more vertices along a side (`size`), the finer its bumps.
Mesh limestone(Dice& dice, int size, float height) {
    const std::uint64_t seed = dice.bits();
    const Lobes knobs{dice, size * 2};
    Mesh mesh;
    mesh.add_dome(size, [&](vec3 d) -> Vertex {
        const vec3 p = d * vec3{1, 1, 1.5F * height};
        const float bulge = noise(seed, 1.2F * p);
        const float ledge = noise(seed + 100, 2.9F * p);
        const float pit = noise(seed + 200, 0.11F * size * p);
        const float knob = knobs(d) - 0.5F;
        const float radius = 0.8F + 0.22F * bulge + 0.17F * ledge + 0.07F * pit + 0.12F * knob;
        const float light = 0.12F + ramp(-1.1F, 0.8F, 0.8F * ledge + 0.8F * pit + knob);
        const vec3 crust = glm::mix(vec3{1}, vec3{1.25F, 0.9F, 1.05F}, ramp(0, 0.6F, noise(seed + 300, 3.0F * p)));
        return {(d * radius + 0.3F * skyward) * vec3{1, 1, height}, light * crust};
    });
    return mesh;
}

/// Broken branches and pebbles.
Mesh rubble(Dice& dice) {
    Mesh mesh;
    for (int i = 0; i < 22; ++i) {
        const vec3 middle = dice.offset() * vec3{0.75F, 0.75F, 0.03F} + 0.03F * skyward;
        const vec3 half = dice.offset() * vec3{0.2F, 0.2F, 0.04F};
        const float girth = dice.between(0.025F, 0.06F);
        const vec3 colour{dice.between(1, 1.9F)};
        mesh.add_tube(5, {{middle - half, 0, colour},
                          {middle - 0.7F * half, girth, colour},
                          {middle + 0.7F * half, 0.7F * girth, colour},
                          {middle + half, 0, colour}});
    }
    return mesh;
}

}  // namespace

std::vector<Shape> natural_shapes() {
    Dice dice{1};
    std::vector<Shape> shapes;
    for (int variant = 0; variant < 3; ++variant) {
        shapes.push_back({"boulder", Class::boulder_coral, Grain::polyps, boulder(dice)});
        shapes.push_back({"brain", Class::brain_coral, Grain::meanders, brain(dice)});
        shapes.push_back({"fingers", Class::finger_coral, Grain::polyps, fingers(dice)});
        shapes.push_back({"staghorn", Class::staghorn_coral, Grain::polyps, staghorn(dice)});
        shapes.push_back({"plates", Class::plate_coral, Grain::polyps, plates(dice)});
        shapes.push_back({"gorgonian", Class::soft_coral, Grain::polyps, gorgonian(dice, variant == 0)});
        shapes.push_back({"rock", Class::rock, Grain::turf, limestone(dice, 45, 0.5F + 0.1F * variant)});
        shapes.push_back({"head", Class::rock, Grain::turf, limestone(dice, 81, 1.2F + 0.25F * variant)});
        shapes.push_back({"rubble", Class::rock, Grain::turf, rubble(dice)});
    }
    return shapes;
}

}  // namespace wrasse::sim
