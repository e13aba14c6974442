/// All use of Embree, version 3 or 4.
#pragma once

#include "mesh.hpp"

#include <glm/mat3x3.hpp>

#include <memory>
#include <span>

struct RTCSceneTy;

namespace wrasse::sim {

struct Ray {
    vec3 from;
    vec3 direction;  ///< Of unit length
    float reach;     ///< A negative reach switches the ray off
};

struct Hit {
    static constexpr unsigned nothing = ~0U;

    float distance;  ///< The ray's reach, if it met nothing
    unsigned instance;
    unsigned triangle;
    vec2 weights;  ///< Of the triangle's second and third corners
};

/// Triangles, arranged for queries. Any number of threads may ask at once.
class Bvh {
public:
    struct Instance {
        const Bvh* bvh;  ///< Of a mesh
        glm::mat3 linear;
        vec3 shift;
    };

    explicit Bvh(const Mesh& mesh);
    explicit Bvh(std::span<const Instance> instances);

    /// Fastest when each run of eight rays is a tight bundle.
    void intersect(std::span<const Ray> rays, std::span<Hit> hits) const;
    /// Sets each of `clear` to 1 if its ray meets nothing, and to 0 otherwise.
    void transmit(std::span<const Ray> rays, std::span<float> clear) const;
    /// Whether `test` holds for any triangle's index. It is asked of all within the sphere, and some more. Only for
    /// a mesh: Embree 3.13 overlooks triangles in scaled instances.
    bool any_near(vec3 centre, float radius, const std::function<bool(unsigned)>& test) const;

private:
    std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace wrasse::sim
