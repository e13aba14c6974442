/// The things that stand on the sea floor. Each shape is modelled once and placed many times.
#pragma once

#include "mesh.hpp"

#include <string_view>

namespace wrasse::sim {

/// What a ray can end on. The numbers are those of a camera's `classes` image.
enum class Class : std::uint8_t {
    water,
    surface,
    sand,
    rock,
    boulder_coral,
    brain_coral,
    finger_coral,
    staghorn_coral,
    plate_coral,
    soft_coral,
    rare_object,
};

constexpr bool is_coral(Class what) { return what >= Class::boulder_coral && what <= Class::soft_coral; }
constexpr bool is_solid(Class what) { return what >= Class::sand; }

/// The detail that is finer than a mesh.
enum class Grain { sand, turf, polyps, meanders, wear };

/// The origin is the foot, and z is up.
struct Shape {
    std::string_view name;
    Class what;
    Grain grain;
    Mesh mesh;
};

/// Corals and rocks, about 1 in radius and nearly white, to be scaled and tinted. There are several of each name.
std::vector<Shape> natural_shapes();
/// In metres, in their own colours, and within `rare_radius` of the foot.
std::vector<Shape> rare_shapes();
inline constexpr float rare_radius = 0.8F;

}  // namespace wrasse::sim
