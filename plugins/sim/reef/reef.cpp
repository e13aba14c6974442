#include "reef.hpp"

#include <algorithm>
#include <stdexcept>

namespace wrasse::sim {
namespace {

constexpr std::size_t kept_tiles = 49;
constexpr std::size_t kept_surroundings = 4;  // Enough to hover over the corner of a tile.

/// The one T that is alive for `key`, made if there is none.
template <class T, class Make>
std::shared_ptr<T> only(std::uint64_t key, const Make& make) {
    static std::mutex mutex;
    static std::map<std::uint64_t, std::weak_ptr<T>> alive;
    const std::scoped_lock lock{mutex};
    std::erase_if(alive, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<T> found = alive[key].lock();
    if (!found) alive[key] = found = make();
    return found;
}

template <class List, class Make>
auto recall(List& recent, std::size_t capacity, ivec2 key, const Make& make) {
    if (const auto found = std::ranges::find(recent, key, &List::value_type::first); found != recent.end()) {
        recent.splice(recent.begin(), recent, found);
    } else {
        if (recent.size() == capacity) recent.pop_back();
        recent.emplace_front(key, make());
    }
    return recent.front().second;
}

std::shared_ptr<Catalogue> make_catalogue() {
    auto catalogue = std::make_shared<Catalogue>();
    catalogue->shapes = natural_shapes();
    std::ranges::move(rare_shapes(), std::back_inserter(catalogue->shapes));
    for (const Shape& shape : catalogue->shapes) {
        catalogue->bvhs.emplace_back(shape.mesh);
        float& reach = catalogue->reaches.emplace_back(0);
        for (const Vertex& vertex : shape.mesh.vertices) reach = std::max(reach, glm::length(vertex.position));
    }
    return catalogue;
}

/// Of the `i`th tile of some surroundings, from their middle.
ivec2 tile_offset(int i) { return ivec2{i % Surroundings::across, i / Surroundings::across} - Surroundings::reach; }

Class ground_class(const Site& site) { return site.rock > 0.5F ? Class::rock : Class::sand; }

}  // namespace

Surroundings::Surroundings(std::shared_ptr<const Catalogue> catalogue, ivec2 middle,
                           std::vector<std::shared_ptr<const Tile>> tiles)
    : catalogue_{std::move(catalogue)},
      origin_{dvec2{middle} * Tile::side, 0},
      tiles_{std::move(tiles)},
      placements_(tiles_.size()),
      instances_{arrange()},
      bvh_{instances_} {}

std::vector<Bvh::Instance> Surroundings::arrange() {
    std::vector<Bvh::Instance> instances;
    for (int i = 0; const auto& tile : tiles_) {
        instances.push_back({&tile->bvh(), glm::mat3{1}, {dvec2{tile_offset(i++)} * Tile::side, 0}});
        bounds_.emplace_back(0, 0, 0, INFINITY);
    }
    for (const auto& tile : tiles_) {
        for (const Placement& thing : tile->placements()) {
            placements_.push_back(&thing);
            bounds_.emplace_back(local(thing.foot), thing.scale * catalogue_->reaches[thing.shape]);
            instances.push_back({&catalogue_->bvhs[thing.shape], thing.rotation * thing.scale, local(thing.foot)});
        }
    }
    return instances;
}

const Placement* Surroundings::placement(unsigned instance) const {
    return instance == Hit::nothing ? nullptr : placements_[instance];
}

const Mesh& Surroundings::mesh(unsigned instance) const {
    const Placement* thing = placements_[instance];
    return thing != nullptr ? catalogue_->shapes[thing->shape].mesh : tiles_[instance]->mesh();
}

Site Surroundings::site(vec2 place) const {
    constexpr float side = Tile::side;
    const ivec2 tile = glm::clamp(ivec2{place / side + across / 2.0F}, 0, across - 1);
    return tiles_[tile.y * across + tile.x]->site(place - vec2{tile - reach} * side);
}

Class Surroundings::classify(const Ray& ray, const Hit& hit) const {
    const vec3 end = ray.from + hit.distance * ray.direction;
    if (hit.instance == Hit::nothing) return end.z > 0 ? Class::surface : Class::water;
    const Placement* thing = placements_[hit.instance];
    return thing != nullptr ? catalogue_->shapes[thing->shape].what : ground_class(site(end));
}

Surface Surroundings::surface(const Ray& ray, const Hit& hit) const {
    const Mesh& triangles = mesh(hit.instance);
    const glm::uvec3 corner = triangles.triangles[hit.triangle];
    const auto blend = [&](vec3 Vertex::* field) {
        return (1 - hit.weights.x - hit.weights.y) * triangles.vertices[corner.x].*field +
               hit.weights.x * triangles.vertices[corner.y].*field +
               hit.weights.y * triangles.vertices[corner.z].*field;
    };
    const vec3 point = ray.from + hit.distance * ray.direction;
    const Site here = site(point);
    const Placement* thing = placements_[hit.instance];
    if (thing == nullptr) return {ground_class(here), nullptr, point, blend(&Vertex::normal), vec3{1}, here};

    const Shape& shape = catalogue_->shapes[thing->shape];
    return {shape.what, &shape, point, thing->rotation * blend(&Vertex::normal), thing->tint * blend(&Vertex::colour),
            here};
}

std::vector<unsigned> Surroundings::near(vec3 centre, float radius) const {
    std::vector<unsigned> found;
    for (unsigned i = 0; i < bounds_.size(); ++i) {
        const vec3 away = vec3{bounds_[i]} - centre;
        if (glm::dot(away, away) <= (bounds_[i].w + radius) * (bounds_[i].w + radius)) found.push_back(i);
    }
    return found;
}

bool Surroundings::any_triangle(unsigned instance, vec3 centre, float radius,
                                const std::function<bool(Triangle)>& test) const {
    const Bvh::Instance& placed = instances_[instance];
    const Mesh& triangles = mesh(instance);
    const float scale = glm::length(placed.linear[0]);
    return placed.bvh->any_near(
        (centre - placed.shift) * placed.linear / (scale * scale), radius / scale, [&](unsigned index) {
            const auto corner = [&](int i) {
                return placed.linear * triangles.vertices[triangles.triangles[index][i]].position + placed.shift;
            };
            return test({corner(0), corner(1), corner(2)});
        });
}

std::shared_ptr<Reef> Reef::shared(std::uint64_t seed) {
    return only<Reef>(seed, [&] { return std::make_shared<Reef>(seed); });
}

Reef::Reef(std::uint64_t seed) : catalogue_{only<Catalogue>(0, make_catalogue)}, layout_{seed, catalogue_->shapes} {}

std::shared_ptr<const Surroundings> Reef::around(dvec3 place) {
    if (!(glm::length(place) < 1e6)) {
        throw std::runtime_error{"the vehicle's position is not a number, or is over 1,000 km from the start"};
    }
    const ivec2 middle{glm::round(dvec2{place} / Tile::side)};
    const std::scoped_lock lock{mutex_};
    return recall(surroundings_, kept_surroundings, middle, [&] {
        std::vector<std::shared_ptr<const Tile>> tiles;
        for (int i = 0; i < Surroundings::across * Surroundings::across; ++i) {
            const ivec2 index = middle + tile_offset(i);
            tiles.push_back(recall(tiles_, kept_tiles, index, [&] { return std::make_shared<Tile>(layout_, index); }));
        }
        return std::make_shared<Surroundings>(catalogue_, middle, std::move(tiles));
    });
}

}  // namespace wrasse::sim
