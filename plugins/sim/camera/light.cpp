#include "light.hpp"

#include "texture.hpp"

#include <glm/exponential.hpp>

#include <algorithm>
#include <array>

namespace wrasse::sim {
namespace {

/// Daylight at a depth of 5 m, after the camera's white balance, and its further loss in each metre down.
constexpr vec3 daylight_colour{0.95F, 1.05F, 1.1F};
constexpr vec3 loss_with_depth{0.1F, 0.03F, 0.02F};

struct Material {
    float repeats;  ///< In a metre. A whole number of them fits a tile, so textures stay put when the origin moves.
    vec3 stain;
};
constexpr std::array<Material, 5> materials{{
    {6 / Tile::side, {0.28F, 0.29F, 0.24F}},   // Sand
    {13 / Tile::side, {0.17F, 0.16F, 0.09F}},  // Turf
    {28 / Tile::side, {0.2F, 0.2F, 0.08F}},    // Polyps
    {16 / Tile::side, {0.12F, 0.16F, 0.07F}},  // Meanders
    {8 / Tile::side, {0.2F, 0.19F, 0.13F}},    // Wear
}};
constexpr vec3 sand_colour{0.37F, 0.39F, 0.37F};
constexpr vec3 bedrock_colour{0.33F, 0.31F, 0.25F};

}  // namespace

Light::Light(std::uint64_t seed, double time, float turbidity, vec2 swell)
    : swell_{swell}, wave_drift_{glm::fract(time * dvec2{0.043, 0.029})} {
    Dice dice{seed, {1, 1}};
    const float zenith = dice.between(0.2F, 0.55F);  // Refraction keeps the sun high.
    sun_ = {std::sin(zenith) * bearing(dice.between(0, turn)), std::cos(zenith)};

    const float cloud = ramp(0, 1, fractal(dice.bits(), {time / 50, 0.5}, 2));
    sunshine_ = 1.05F * (1 - 0.6F * cloud);
    daylight_ = 0.5F * (1 + 0.3F * cloud);

    const float murk = turbidity * dice.between(0.8F, 1.25F);
    const float green = dice.between(0, 1);
    attenuation_ = vec3{0.2F, 0.03F, 0.015F + 0.015F * green} + 0.075F * murk;
    scattering_ = 0.085F * murk;
    water_colour_ = glm::mix(vec3{0.004F, 0.17F, 0.5F}, vec3{0.012F, 0.22F, 0.4F}, green) * (1 - 0.25F * cloud);
}

/// Projects the texture along each axis, and blends by how squarely the surface faces that axis.
Light::Finish Light::grained(const Surface& surface, Grain grain, vec3 colour, float footprint) {
    const auto& [repeats, stain] = materials[static_cast<int>(grain)];
    const Texture& texture = texture_of(grain);
    const vec3 squared = surface.normal * surface.normal;
    const vec3 facing = glm::max(squared - 0.7F * std::max({squared.x, squared.y, squared.z}), 0.0F);
    const vec3 weights = facing / (facing.x + facing.y + facing.z + 1e-9F);
    const vec3 p = surface.point * repeats;
    vec2 paint{0};
    vec3 normal = surface.normal;
    for (const auto [axis, u, v] : {std::array{0, 1, 2}, std::array{1, 2, 0}, std::array{2, 0, 1}}) {
        if (weights[axis] == 0) continue;
        const Texel texel = weights[axis] * texture.sample({p[u], p[v]}, footprint * repeats);
        paint += vec2{texel};
        normal[u] -= texel.z;
        normal[v] -= texel.w;
    }
    // A stain must not light up the creases that `colour` has darkened.
    const vec3 stained = grain == Grain::wear ? stain : glm::min(stain, colour);
    return {paint.x * glm::mix(colour, stained, paint.y), normal};
}

Light::Finish Light::ground(const Surface& surface, float footprint) const {
    const Texel patches = texture_of(Grain::turf).sample(vec2{surface.point} / 8.0F, footprint / 8);
    const float rock = ramp(0.3F, 0.7F, surface.site.rock + 0.25F * (patches.x - 1));
    if (rock == 1) return grained(surface, Grain::turf, bedrock_colour, footprint);

    Finish sand = grained(surface, Grain::sand, sand_colour * (0.93F + 0.09F * patches.x), footprint);
    const float ripples = ramp(0.11F, 0.03F, footprint) * (1 - 0.7F * patches.y) * ramp(0.3F, 0, surface.site.rock);
    const vec2 wave = ripples * bearing(surface.site.ripple);
    sand.normal -= vec3{0.3F * wave.x * swell_, 0};
    sand.albedo *= 1 + 0.13F * wave.y;  // Detritus gathers in the troughs.
    if (rock == 0) return sand;

    const Finish bedrock = grained(surface, Grain::turf, bedrock_colour, footprint);
    return {glm::mix(sand.albedo, bedrock.albedo, rock), glm::mix(sand.normal, bedrock.normal, rock)};
}

vec3 Light::reflected(const Surface& surface, vec3 seen_along, float sunlit, float footprint) const {
    const float facing = -glm::dot(surface.normal, seen_along);
    footprint /= std::sqrt(std::max(std::abs(facing), 0.1F));
    auto [albedo, normal] = surface.shape == nullptr
                                ? ground(surface, footprint)
                                : grained(surface, surface.shape->grain, surface.colour, footprint);
    normal *= (facing < -0.3F ? -1 : 1) / (glm::length(normal) + 1e-6F);

    const vec2 sunken = glm::max(surface.site.canopy - surface.point.z, 0.0F);
    const float sky = (0.7F + 0.3F * normal.z) / ((1 + 9 * sunken.x) * (1 + 2.5F * sunken.y));
    float sun = sunlit * std::max(glm::dot(normal, sun_), 0.0F);
    if (sun > 0) {
        const vec2 entry = (vec2{surface.point} - vec2{sun_} * (surface.point.z / sun_.z)) / 4.0F;
        const float focus = caustics().sample(entry + wave_drift_, footprint / 4).x *
                            caustics().sample(vec2{entry.y, entry.x} - wave_drift_, footprint / 4).x;
        sun *= glm::mix(1.0F, focus, 0.3F);
    }
    const vec3 spectrum = daylight_colour / (1.0F + loss_with_depth * (-5 - surface.point.z));
    return albedo * spectrum * (daylight_ * sky * vec3{0.8F, 1, 1.1F} + sunshine_ * sun * std::sqrt(sky));
}

vec3 Light::veil(vec3 direction) const {
    const float glow = ramp(-0.1F, 1, glm::dot(direction, sun_));
    const float down = ramp(0.1F, -0.5F, direction.z);
    return water_colour_ * (1 + 0.8F * direction.z * (1 - 0.6F * down)) + glow * glow * vec3{0.06F, 0.3F, 0.25F} +
           down * vec3{0.005F, 0.06F, 0};
}

vec3 Light::through_water(vec3 radiance, vec3 direction, float distance) const {
    const float in_sight = ramp(sight, 0.55F * sight, distance);
    return in_sight * radiance * glm::exp(-attenuation_ * distance) +
           veil(direction) * (1 - in_sight * std::exp(-scattering_ * distance));
}

vec3 Light::open_water(const Ray& ray, float spread) const {
    const float distance = -ray.from.z / ray.direction.z;
    if (std::isnan(distance) || distance <= 0 || distance >= sight) return veil(ray.direction);

    // Within Snell's window the sky shows through the waves; outside it they mirror the water.
    const vec2 point = vec2{ray.from + distance * ray.direction} / 8.0F;
    const float footprint = spread * distance / (8 * std::abs(ray.direction.z));
    const Texel waves = caustics().sample(point + wave_drift_, footprint) +
                        caustics().sample(3.0F * point - wave_drift_, 3 * footprint);
    const float incidence = glm::dot(ray.direction, glm::normalize(vec3{-0.7F * vec2{waves.z, waves.w}, 1}));
    const vec3 sky = (daylight_ + 0.6F * sunshine_) * vec3{0.8F, 1.05F, 1.1F};
    const vec3 mirrored = veil(ray.direction) * (1 + 1.2F * (incidence - ray.direction.z));
    return through_water(glm::mix(mirrored, sky, ramp(0.6F, 0.8F, incidence)), ray.direction, distance);
}

}  // namespace wrasse::sim
