/// The reef of a seed, made as it is visited and forgotten as it is left.
#pragma once

#include "tile.hpp"

#include <glm/vec4.hpp>

#include <array>
#include <list>
#include <mutex>

namespace wrasse::sim {

/// How far anything can be seen, in metres.
inline constexpr float sight = 14;

/// What a ray ended on.
struct Surface {
    Class what;
    const Shape* shape;  ///< Null on the ground
    vec3 point;
    vec3 normal;
    vec3 colour;
    Site site;
};

using Triangle = std::array<vec3, 3>;

/// Every shape, with its hierarchy. All reefs share one.
struct Catalogue {
    std::vector<Shape> shapes;
    std::vector<Bvh> bvhs;
    std::vector<float> reaches;  ///< From the foot to the farthest vertex
};

/// All that is in sight from one tile. Its coordinates are the world's, less that tile's centre, so floats stay
/// precise.
class Surroundings {
public:
    static constexpr int reach = 2;  ///< Tiles, each way
    static constexpr int across = 2 * reach + 1;
    static_assert(sight + Layout::widest <= reach * Tile::side);

    /// `tiles` go row by row.
    Surroundings(std::shared_ptr<const Catalogue> catalogue, ivec2 middle,
                 std::vector<std::shared_ptr<const Tile>> tiles);

    vec3 local(dvec3 world) const { return world - origin_; }
    const Bvh& bvh() const { return bvh_; }

    Class classify(const Ray& ray, const Hit& hit) const;
    /// `hit` must be of something.
    Surface surface(const Ray& ray, const Hit& hit) const;
    /// Null for the ground, and for nothing.
    const Placement* placement(unsigned instance) const;
    /// The instances that may reach into a sphere.
    std::vector<unsigned> near(vec3 centre, float radius) const;
    /// Whether `test` holds for any triangle of an instance. It is asked of all within the sphere, and some more.
    bool any_triangle(unsigned instance, vec3 centre, float radius, const std::function<bool(Triangle)>& test) const;

private:
    std::vector<Bvh::Instance> arrange();
    const Mesh& mesh(unsigned instance) const;
    Site site(vec2 place) const;

    std::shared_ptr<const Catalogue> catalogue_;
    dvec3 origin_;
    std::vector<std::shared_ptr<const Tile>> tiles_;
    std::vector<const Placement*> placements_;  ///< Of each instance. The tiles' ground comes first
    std::vector<glm::vec4> bounds_;             ///< The centre and radius of a sphere round each instance
    std::vector<Bvh::Instance> instances_;
    Bvh bvh_;
};

/// Safe to share between threads. What it returns does not depend on what was asked before.
class Reef {
public:
    /// The same object for everyone who holds the reef of `seed`.
    static std::shared_ptr<Reef> shared(std::uint64_t seed);
    explicit Reef(std::uint64_t seed);

    const Layout& layout() const { return layout_; }
    const Shape& shape(const Placement& placement) const { return catalogue_->shapes[placement.shape]; }
    /// Throws if `place` is not finite, or is over 1,000 km away.
    std::shared_ptr<const Surroundings> around(dvec3 place);

private:
    /// The most recently used comes first.
    template <class T>
    using Recent = std::list<std::pair<ivec2, std::shared_ptr<const T>>>;

    std::shared_ptr<const Catalogue> catalogue_;
    Layout layout_;
    std::mutex mutex_;
    Recent<Tile> tiles_;
    Recent<Surroundings> surroundings_;
};

}  // namespace wrasse::sim
