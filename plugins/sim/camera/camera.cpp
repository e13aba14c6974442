#include "camera.hpp"

#include "texture.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <glm/exponential.hpp>

#include <algorithm>
#include <bit>

namespace wrasse::sim {
namespace {

constexpr int band_rows = 4;  // Traced column by column, so that consecutive rays make tight bundles.
constexpr float shadow_reach = 3;
constexpr float penumbra = 0.16F;  // Radians: waves spread the sun.

}  // namespace

struct Camera::Shot {
    const Surroundings& around;
    Pinhole pinhole;
    Light light;
    double time;
    Film film;
};

Camera::Camera(std::uint64_t seed, const Settings& settings)
    : seed_{seed},
      settings_{settings},
      reef_{Reef::shared(seed)},
      radiance_(settings.size.x * settings.size.y),
      depth_(radiance_.size()) {
    // Made now, or the first frame would be half a second late on the live clock.
    reef_->around({0, 0, 0});
    texture_of(Grain::sand);
    caustics();
}

void Camera::render(const Placing& body, double time, const Film& film) {
    const auto around = reef_->around(body.position);
    const Shot shot{*around, Pinhole{*around, camera_on(body, settings_.mount)},
                    Light{seed_, time, settings_.turbidity, reef_->layout().floor().swell()}, time, film};
    // Isolated, so that a thread that waits here does not take up another node's work and make this frame late.
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(0, settings_.size.y, band_rows, [&](int top) { trace_band(shot, top); }); });
    if (!film.depth.empty()) std::ranges::copy(depth_, film.depth.begin());
    if (film.bgr.empty()) return;
    add_particles(shot);
    for (int row = 0; row < settings_.size.y; ++row) develop(shot, row);
}

void Camera::trace_band(const Shot& shot, int top) {
    const ivec2 size = settings_.size;
    const int samples = settings_.samples;
    const int rows = std::min(band_rows, size.y - top);
    const std::size_t count = rows * size.x;
    std::vector<Ray> rays(count);
    std::vector<Hit> hits(count);
    const auto pixel = [&](int i) { return ivec2{i / rows, top + i % rows}; };
    const auto index = [&](int i) { return pixel(i).y * size.x + pixel(i).x; };
    const auto trace = [&](vec2 within) {
        for (std::size_t i = 0; i < count; ++i) rays[i] = shot.pinhole.ray((vec2{pixel(i)} + within) / vec2{size});
        shot.around.bvh().intersect(rays, hits);
    };

    trace(vec2{0.5F});
    for (std::size_t i = 0; i < count; ++i) {
        const float along_axis = hits[i].distance * glm::dot(rays[i].direction, shot.pinhole.axes[0]);
        depth_[index(i)] = hits[i].instance == Hit::nothing ? INFINITY : along_axis;
        radiance_[index(i)] = {};
        if (shot.film.classes.empty()) continue;
        shot.film.classes[index(i)] = static_cast<std::uint8_t>(shot.around.classify(rays[i], hits[i]));
    }
    if (shot.film.bgr.empty()) return;

    const float spread = 1.6F * half_view.x / (size.x * std::sqrt(static_cast<float>(samples)));
    const int passes = samples * samples;
    std::vector<Surface> surfaces(count);
    std::vector<Ray> sun_rays(count);
    std::vector<float> sunlit(count, 1);
    for (int pass = 0; pass < passes; ++pass) {
        if (samples > 1) trace((vec2{pass % samples, pass / samples} + 0.5F) / static_cast<float>(samples));
        const vec2 waver = penumbra * std::sqrt(static_cast<float>(pass) / passes) * bearing(2.4F * pass);
        const vec3 sun = glm::normalize(shot.light.towards_sun() + vec3{waver, 0});
        for (std::size_t i = 0; i < count; ++i) {
            sun_rays[i].reach = -1;
            if (hits[i].instance == Hit::nothing) continue;
            surfaces[i] = shot.around.surface(rays[i], hits[i]);
            sun_rays[i] = {surfaces[i].point + 0.015F * sun - 0.005F * rays[i].direction, sun, shadow_reach};
        }
        // One ray would give a hard shadow, which water does not; the canopy's shade then stands in for it.
        if (samples > 1) shot.around.bvh().transmit(sun_rays, sunlit);
        for (std::size_t i = 0; i < count; ++i) {
            vec3& sum = radiance_[index(i)];
            if (hits[i].instance == Hit::nothing) {
                sum += shot.light.open_water(rays[i], spread) / static_cast<float>(passes);
                continue;
            }
            // Light scattered on its way down fills a part of each shadow.
            const vec3 leaving = shot.light.reflected(surfaces[i], rays[i].direction, 0.15F + 0.85F * sunlit[i],
                                                      spread * hits[i].distance);
            sum += shot.light.through_water(leaving, rays[i].direction, hits[i].distance) / static_cast<float>(passes);
        }
    }
}

/// Particles fill a cube that repeats through the sea, so every camera sees the same ones.
void Camera::add_particles(const Shot& shot) {
    constexpr float cube = Tile::side / 2;
    constexpr vec3 colour{0.45F, 0.7F, 0.75F};
    const ivec2 size = settings_.size;
    const float focal = size.x / (2 * half_view.x);
    Dice dice{seed_, {2, 2}};
    const vec3 current = 0.03F * dice.offset();
    for (int i = static_cast<int>(settings_.particles * cube * cube * cube); i > 0; --i) {
        const dvec3 start{dice.offset()};
        const dvec3 velocity{current + 0.012F * dice.offset()};
        const float radius = dice.between(0.0005F, 0.002F);
        const vec3 within{glm::fract(start + (velocity * shot.time - dvec3{shot.pinhole.position}) / double{cube})};
        const vec3 point = shot.pinhole.position + cube * (within - glm::round(within));
        const vec3 seen = shot.pinhole.project(point);
        if (seen.z < 0.08F || point.z > 0) continue;

        const float true_radius = focal * radius / seen.z;
        const float blur = std::max(1.0F, 1.5F * true_radius);
        const float opacity = 1.5F * true_radius * true_radius / (blur * blur) *
                              ramp(cube / 2, cube / 3, glm::distance(point, shot.pinhole.position));
        const vec2 centre = vec2{seen} * vec2{size} - 0.5F;
        const ivec2 low = glm::max(ivec2{glm::ceil(centre - blur)}, 0);
        const ivec2 high = glm::min(ivec2{glm::floor(centre + blur)}, size - 1);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                if (depth_[y * size.x + x] < seen.z) continue;
                vec3& behind = radiance_[y * size.x + x];
                behind = glm::mix(behind, colour, opacity * ramp(blur, 0, glm::distance(vec2{x, y}, centre)));
            }
        }
    }
}

/// The sensor: a toe for contrast, a shoulder for highlights, a gamma of 2, and noise of about one level in 255.
void Camera::develop(const Shot& shot, int row) const {
    Dice dice{seed_ ^ std::bit_cast<std::uint64_t>(shot.time), {row, static_cast<int>(settings_.mount)}};
    for (int i = row * settings_.size.x; i < (row + 1) * settings_.size.x; ++i) {
        const vec3 light = glm::max(radiance_[i], 0.0F);
        const vec3 exposed = 1.9F * light * (light + 0.01F) / (light + 0.09F);
        const vec3 level = 255.0F * glm::sqrt(exposed / glm::sqrt(1.0F + exposed * exposed));
        const vec3 noisy = glm::clamp(level + dice.between(-1, 2), 0.0F, 255.0F);
        for (int channel = 0; channel < 3; ++channel) {
            shot.film.bgr[3 * i + channel] = static_cast<std::uint8_t>(noisy[2 - channel]);
        }
    }
}

}  // namespace wrasse::sim
