/// Where the cameras sit on the vehicle, and where their pixels look.
#pragma once

#include "reef/reef.hpp"

#include <wrasse/messages/geometry.hpp>

#include <glm/gtc/quaternion.hpp>

#include <stdexcept>

namespace wrasse::sim {

/// A position and axes in the world: x forward, y left and z up, for a camera as for the body.
struct Placing {
    dvec3 position;
    glm::mat3 axes;

    static Placing of(const Pose& pose) {
        const auto& [p, q] = pose;
        const glm::dquat attitude{q.w, q.x, q.y, q.z};
        if (!std::isnormal(glm::length(attitude))) throw std::runtime_error{"the vehicle's attitude is not a rotation"};
        return {{p.x, p.y, p.z}, glm::mat3{glm::mat3_cast(glm::normalize(attitude))}};
    }

    Pose pose() const {
        const glm::quat q = glm::quat_cast(axes);
        return {{position.x, position.y, position.z}, {.x = q.x, .y = q.y, .z = q.z, .w = q.w}};
    }

    /// Moved by `offset` along its own axes, then tipped nose down.
    Placing carrying(vec3 offset, float pitch) const {
        return {position + dvec3{axes * offset}, axes * glm::mat3_cast(glm::angleAxis(pitch, vec3{0, 1, 0}))};
    }
};

enum class Mount { down, left, right, oblique };

inline constexpr float stereo_baseline = 0.1F;
/// The tangents of half of 107° and of 91°.
inline constexpr vec2 half_view{1.351422F, 1.017607F};

inline Placing camera_on(const Placing& body, Mount mount) {
    if (mount == Mount::down) return body.carrying({-0.27F, 0, -0.0625F}, turn / 4);
    if (mount == Mount::oblique) return body.carrying({0.32F, 0, 0}, turn / 12);
    return body.carrying({0.32F, (mount == Mount::left ? 0.5F : -0.5F) * stereo_baseline, 0}, 0);
}

/// A pinhole camera, in the coordinates of its surroundings.
struct Pinhole {
    vec3 position;
    glm::mat3 axes;

    Pinhole(const Surroundings& around, const Placing& camera)
        : position{around.local(camera.position)}, axes{camera.axes} {}

    /// `at` runs from (0, 0) at the image's top left corner to (1, 1).
    Ray ray(vec2 at) const { return {position, glm::normalize(axes * vec3{1, half_view * (1.0F - 2.0F * at)}), sight}; }

    /// The inverse of ray(), followed by the distance along the camera's axis.
    vec3 project(vec3 point) const {
        const vec3 seen = (point - position) * axes;
        return {0.5F - 0.5F * vec2{seen.y, seen.z} / (seen.x * half_view), seen.x};
    }
};

}  // namespace wrasse::sim
