#include "navigator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wrasse::mission {
namespace {

/// m/s^2. A vehicle that often stops would otherwise seem to be further on than it is.
constexpr double acceleration = 0.15;
constexpr double deceleration = 0.35;

}  // namespace

Navigator::Orders Navigator::step(const Readings& readings, const Settings& settings, double dt) {
    // The body's x axis in the world, and the upward part of its z axis.
    const auto [x, y, z, w] = readings.attitude;
    const double nose_x = 1 - 2 * (y * y + z * z);
    const double nose_y = 2 * (x * y + w * z);
    const double uprightness = 1 - 2 * (x * x + y * y);

    if (!std::exchange(passage.started, true)) {
        passage.goal = {.heading = std::atan2(nose_y, nose_x), .depth = std::max(readings.depth, 0.0)};
        begin_leg(0);
    }

    const double run = passage.speed * dt;
    passage.position = {passage.position.x + run * nose_x, passage.position.y + run * nose_y, -readings.depth};
    passage.progress.distance += run;
    passage.leg_distance += run * (nose_x * std::cos(passage.goal.heading) + nose_y * std::sin(passage.goal.heading));
    passage.leg_time += dt;
    if (passage.progress.leg >= course_.size()) passage.progress.done = true;
    if (!passage.progress.done) {
        const Leg& leg = course_[passage.progress.leg];
        if (leg.duration ? passage.leg_time >= *leg.duration - dt / 2 : passage.leg_distance >= *leg.length) {
            begin_leg(passage.progress.leg + 1);
        }
    }

    Orders orders{passage.goal};
    if (!passage.progress.done) orders.v = std::min(readings.v, course_[passage.progress.leg].speed.value_or(1));
    if (settings.clearance) {
        // A beam that is far from the vertical says nothing of what is below.
        const auto altitude =
            readings.range && uprightness > 0.3 ? std::optional{*readings.range * uprightness} : std::nullopt;
        passage.clearance.update(*settings.clearance, readings.depth, altitude, run, dt);
        orders.target.depth = std::min(orders.target.depth, std::max(passage.clearance.deepest, settings.shallowest));
        orders.v = std::min(orders.v, passage.clearance.speed_limit);
    }
    passage.speed += std::clamp(orders.v * settings.cruise - passage.speed, -deceleration * dt, acceleration * dt);
    return orders;
}

void Navigator::wait() {
    passage.speed = 0;
    if (passage.progress.leg == 0 && passage.leg_time == 0) passage.started = false;
}

void Navigator::begin_leg(std::uint32_t index) {
    passage.progress.done = index == course_.size();
    if (passage.progress.done) return;
    passage.progress.leg = index;
    passage.leg_time = passage.leg_distance = 0;
    passage.goal.heading = course_[index].heading.value_or(passage.goal.heading);
    passage.goal.depth = course_[index].depth.value_or(passage.goal.depth);
}

}  // namespace wrasse::mission
