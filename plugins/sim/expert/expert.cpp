#include "expert.hpp"

#include <algorithm>
#include <numeric>

namespace wrasse::sim {
namespace {

using PerClass = std::array<float, steering_classes>;

// Lengths are in metres, and angles in radians.

constexpr ivec2 eye_size{48, 36};
constexpr float foresight = 3.5F;
/// Between the bearings that the yaw classes stand for. The outermost leaves a margin inside the view.
constexpr float bearing_step = 0.25F;
/// Of one pitch class, as smoothing.heading turns it.
constexpr float pitch_step = 0.1324F;

/// The height to keep above the canopy: the level that the tallest colonies reach, carried on over pockets and sand.
constexpr float clearance = 0.2F;
/// Added for what stands above the canopy. It is hard to judge, and leaves the view a metre before the tail is past.
constexpr float outcrop_margin = 0.27F;
/// A thing has all of that margin from this far above the canopy.
constexpr float outcrop_height = 0.15F;
/// Half the width of the path: the hull's 0.2, and room for surge, sideslip and a learner's errors.
constexpr float half_path = 0.52F;
/// The vehicle aims to be at its clearance this far ahead.
constexpr float pursuit = 1.0F;
/// The slope at which it counts on climbing beyond that. Any less, and it climbs for things that it then swims round.
constexpr float later_climb = 0.75F;
/// The tail follows over things that have left the view, so descents are gentle.
constexpr float steepest_descent = 0.24F;
constexpr float surface_margin = 1;

/// A thing beside the path counts as lower by this much for each metre aside.
constexpr float side_fall = 3;

/// A thing counts as an obstacle out to this far aside.
constexpr float berth = 1.05F;
/// A thing is no obstacle if clearing it needs less than the first rise, and wholly one from the second.
constexpr float slight_rise = 0.1F;
constexpr float great_rise = 0.7F;

// A way that is all coral has a merit of 1. These are the costs of a blocked way, and of the sharpest turn.
constexpr float obstacle_weight = 2.5F;
constexpr float turn_weight = 0.15F;
/// The difference in merit that makes one yaw class e times as likely as another.
constexpr float temperature = 0.05F;

float bearing_of(int index) { return static_cast<float>(index - straight_ahead) * bearing_step; }

/// Guidelines 2 and 3. The far ground counts for little, but shows the way back from a plain of sand.
float coral_along(const SeaFloor& floor, dvec2 from, float heading) {
    constexpr std::array<vec2, 7> probes{
        {{1.5F, 0.2F}, {2.5F, 0.22F}, {3.5F, 0.2F}, {4.5F, 0.15F}, {5.5F, 0.1F}, {7, 0.08F}, {9, 0.05F}}};
    float coral = 0;
    for (const vec2 probe : probes) {
        for (const float side : {-0.25F, 0.25F}) {
            coral += probe.y / 2 * floor.at(from + dvec2{probe.x * bearing(heading + side * bearing_step)}).rock;
        }
    }
    return coral;
}

/// Guideline 1, for yaw: from 0 to 1, by how tall and how near the worst thing in a path is.
float obstruction(std::span<const vec3> solids, float heading) {
    const vec2 along = bearing(heading);
    float worst = 0;
    for (const vec3 point : solids) {
        const float aside = std::abs(along.x * point.y - along.y * point.x);
        const float nearness = 1 - glm::length(vec2{point}) / foresight;
        worst = std::max(worst,
                         ramp(slight_rise, great_rise, point.z + clearance) * ramp(berth, half_path, aside) * nearness);
    }
    return worst;
}

/// Guidelines 1, 4 and 5, for pitch: the lowest elevation that clears all in the path straight ahead. It does not count
/// on the turn, so either axis alone avoids an obstacle.
float safe_elevation(const Prospect& prospect) {
    float slope = -steepest_descent;
    for (const vec3 point : prospect.solids) {
        const float rise = point.z + clearance - side_fall * std::max(std::abs(point.y) - half_path, 0.0F) -
                           later_climb * std::max(point.x - pursuit, 0.0F);
        slope = std::max(slope, rise / std::clamp(point.x, pursuit / 2, pursuit));
    }
    return std::atan(std::min(slope, (prospect.depth - surface_margin) / pursuit));
}

PerClass softmax(PerClass merits) {
    const float best = std::ranges::max(merits);
    for (float& merit : merits) merit = std::exp(merit - best);
    const float sum = std::reduce(merits.begin(), merits.end());
    for (float& merit : merits) merit /= sum;
    return merits;
}

float entropy_share(const PerClass& probabilities) {
    float entropy = 0;
    for (const float p : probabilities) entropy -= p > 0 ? p * std::log(p) : 0;
    return entropy / std::log(float{steering_classes});
}

}  // namespace

Prospect prospect_from(Reef& reef, const Placing& body) {
    const auto around = reef.around(body.position);
    const Placing camera = camera_on(body, Mount::left);
    const Pinhole pinhole{*around, camera};
    std::vector<Ray> rays(std::size_t{eye_size.x} * eye_size.y);
    for (int i = 0; Ray & ray : rays) {
        // Bands of four rows, column by column, make tight bundles.
        const ivec2 pixel{i / 4 % eye_size.x, i / (4 * eye_size.x) * 4 + i % 4};
        ray = pinhole.ray((vec2{pixel} + 0.5F) / vec2{eye_size});
        ray.reach = foresight;
        ++i;
    }
    std::vector<Hit> hits(rays.size());
    around->bvh().intersect(rays, hits);

    const SeaFloor& floor = reef.layout().floor();
    const vec3 axis = camera.axes[0];
    const float heading = std::atan2(axis.y, axis.x);
    const glm::mat3 to_level = glm::mat3_cast(glm::angleAxis(-heading, vec3{0, 0, 1}));
    Prospect prospect{.solids = {},
                      .elevation = std::atan2(axis.z, glm::length(vec2{axis})),
                      .depth = static_cast<float>(-camera.position.z)};
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (hits[i].instance == Hit::nothing) continue;
        const vec3 offset = rays[i].direction * hits[i].distance;
        const dvec3 point = camera.position + dvec3{offset};
        const float proud = static_cast<float>(point.z) - floor.at(point).canopy;
        const float raise = std::max(-proud, outcrop_margin * ramp(0, outcrop_height, proud));
        prospect.solids.push_back(to_level * offset + vec3{0, 0, raise});
    }
    for (int i = 0; i < steering_classes; ++i) {
        prospect.coral[i] = coral_along(floor, camera.position, heading + bearing_of(i));
    }
    return prospect;
}

Steering expert_steering(const Prospect& prospect) {
    // Where every way is barren, the reef is behind: turning then has merit, and not a cost.
    const float reluctance = turn_weight * glm::mix(-2.0F, 1.0F, ramp(0.1F, 0.7F, std::ranges::max(prospect.coral)));
    const float climb = std::clamp((safe_elevation(prospect) - prospect.elevation) / pitch_step, -3.5F, 3.5F);
    PerClass yaw{};
    PerClass pitch{};
    for (int i = 0; i < steering_classes; ++i) {
        const auto turn_class = static_cast<float>(i - straight_ahead);
        const float sharpness = turn_class * turn_class / (straight_ahead * straight_ahead);
        yaw[i] = (prospect.coral[i] - obstacle_weight * obstruction(prospect.solids, bearing_of(i)) -
                  reluctance * sharpness) /
                 temperature;
        pitch[i] = -(turn_class - climb) * (turn_class - climb);
    }
    Steering steering{.yaw = softmax(yaw), .pitch = softmax(pitch)};
    steering.yaw_uncertainty = entropy_share(steering.yaw);
    steering.pitch_uncertainty = entropy_share(steering.pitch);
    return steering;
}

int likeliest(const std::array<float, steering_classes>& probabilities) {
    return static_cast<int>(std::ranges::max_element(probabilities) - probabilities.begin()) - straight_ahead;
}

}  // namespace wrasse::sim
