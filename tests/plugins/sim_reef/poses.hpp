#pragma once

#include "camera/mount.hpp"

#include <algorithm>

namespace wrasse::sim {

/// Level, and moving ahead at `speed`.
inline Odometry swimming(dvec3 at, double heading = 0, double speed = 0.45) {
    return {.pose = {.pose = {{at.x, at.y, at.z}, {0, 0, std::sin(heading / 2), std::cos(heading / 2)}}},
            .twist = {.twist = {.linear = {speed, 0, 0}}}};
}

inline Placing level(dvec3 at, double heading = 0) { return Placing::of(swimming(at, heading).pose.pose); }

/// The z of the highest thing at `place`.
inline double top_at(Reef& reef, dvec2 place) {
    const auto around = reef.around({place, 0});
    const Ray down{around->local({place, 0}), {0, 0, -1}, sight};
    Hit hit{};
    around->bvh().intersect({&down, 1}, {&hit, 1});
    return -hit.distance;
}

/// A place with nothing but sand within 3 m.
inline dvec2 bare_sand(const Reef& reef) {
    for (dvec2 place{0, 10};; place += 1.0) {
        const auto things = reef.layout().within(Area{place, place}.widened(3));
        if (std::ranges::all_of(things, [](const Placement& thing) { return thing.height < 0.06F; })) return place;
    }
}

}  // namespace wrasse::sim
