/// How the reef looks through water. Colours are linear red, green and blue.
#pragma once

#include "reef/reef.hpp"

namespace wrasse::sim {

/// The light at one moment, in the water of one seed.
class Light {
public:
    /// `turbidity` scales how much the water hides.
    Light(std::uint64_t seed, double time, float turbidity, vec2 swell);

    vec3 towards_sun() const { return sun_; }
    /// The light that leaves a surface. `sunlit` is from 0 to 1, and `footprint` is the size of a pixel there, in
    /// metres.
    vec3 reflected(const Surface& surface, vec3 seen_along, float sunlit, float footprint) const;
    /// What arrives of `radiance` from `distance` along `direction`, with the backscatter of the water between.
    vec3 through_water(vec3 radiance, vec3 direction, float distance) const;
    /// What arrives along a ray that meets nothing solid. `spread` is the angle of a pixel.
    vec3 open_water(const Ray& ray, float spread) const;

private:
    struct Finish {
        vec3 albedo;
        vec3 normal;
    };
    Finish ground(const Surface& surface, float footprint) const;
    static Finish grained(const Surface& surface, Grain grain, vec3 colour, float footprint);
    vec3 veil(vec3 direction) const;

    vec3 sun_;
    vec2 swell_;
    vec2 wave_drift_;
    float sunshine_;
    float daylight_;
    vec3 attenuation_;  ///< Of each colour, in 1/m
    float scattering_;  ///< 1/m
    vec3 water_colour_;
};

}  // namespace wrasse::sim
