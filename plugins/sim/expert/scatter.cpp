#include "scatter.hpp"

#include "score/contact.hpp"

namespace wrasse::sim {
namespace {

// Metres and radians.
constexpr float most_aside = 1;
constexpr float most_rise = 0.16F;
constexpr float most_tip = 0.16F;
constexpr float slight_turn = 0.6F;
constexpr float any_turn_share = 0.4F;

/// A hull that is wholly inside a coral head touches none of its triangles.
bool in_sight(Reef& reef, dvec3 from, dvec3 to) {
    const auto around = reef.around(from);
    const vec3 way{to - from};
    std::array rays{Ray{around->local(from), glm::normalize(way), glm::length(way)}};
    std::array<Hit, 1> hits{};
    around->bvh().intersect(rays, hits);
    return hits[0].instance == Hit::nothing;
}

}  // namespace

Placing scattered(Reef& reef, const Placing& body, Dice dice) {
    const SeaFloor& floor = reef.layout().floor();
    const double height = body.position.z - floor.at(body.position).canopy;
    for (int attempt = 0; attempt < 4; ++attempt) {
        const vec3 offset = dice.offset() * vec3{most_aside, most_aside, most_rise};
        const dvec2 place = dvec2{body.position} + dvec2{offset};
        const float most_turn = dice.chance(any_turn_share) ? turn / 2 : slight_turn;
        const glm::quat yaw = glm::angleAxis(dice.between(-most_turn, most_turn), vec3{0, 0, 1});
        const Placing turned{{place, floor.at(place).canopy + height + offset.z}, glm::mat3_cast(yaw) * body.axes};
        const Placing tipped = turned.carrying({}, dice.between(-most_tip, most_tip));
        if (tipped.position.z < 0 && in_sight(reef, body.position, tipped.position) && !touches(reef, tipped)) {
            return tipped;
        }
    }
    return body;
}

}  // namespace wrasse::sim
