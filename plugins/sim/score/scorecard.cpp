#include "scorecard.hpp"

#include "contact.hpp"

#include <algorithm>

namespace wrasse::sim {
namespace {

constexpr double frame_rate = 5;
constexpr ivec2 frame_size{32, 24};
/// Touches closer together than this are one contact.
constexpr Time contact_gap = std::chrono::seconds{1};
constexpr double swath_radius = 0.5;
constexpr double swath_cell = 0.1;

using Glance = std::array<Hit, frame_size.x * frame_size.y>;

Glance glance(const Surroundings& around, const Pinhole& pinhole) {
    std::array<Ray, std::tuple_size_v<Glance>> rays{};
    for (int i = 0; Ray & ray : rays) {
        ray = pinhole.ray((vec2{i % frame_size.x, i / frame_size.x} + 0.5F) / vec2{frame_size});
        ++i;
    }
    Glance hits{};
    around.bvh().intersect(rays, hits);
    return hits;
}

double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

Outlook look_ahead(Reef& reef, const Placing& body) {
    const auto around = reef.around(body.position);
    const Glance hits = glance(*around, Pinhole{*around, camera_on(body, Mount::left)});
    const auto coral = std::ranges::count_if(hits, [&](const Hit& hit) {
        const Placement* thing = around->placement(hit.instance);
        return thing != nullptr && is_coral(reef.shape(*thing).what);
    });
    return {share(coral, hits.size()), std::ranges::min(hits, {}, &Hit::distance).distance};
}

void Swath::extend(dvec2 place) {
    const double step = glm::distance(place, last_.value_or(place));
    if (last_ && step < swath_cell / 2) return;
    length_ += step;
    last_ = place;
    const ivec2 low{glm::ceil((place - swath_radius) / swath_cell - 0.5)};
    const ivec2 high{glm::floor((place + swath_radius) / swath_cell - 0.5)};
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            if (glm::distance((dvec2{x, y} + 0.5) * swath_cell, place) > swath_radius) continue;
            const ivec2 within = ivec2{x, y} & (block - 1);
            auto covered = blocks_[{x - within.x, y - within.y}][within.y * block + within.x];
            cells_ += covered ? 0 : 1;
            covered = true;
        }
    }
}

double Swath::new_share() const {
    const double without_repeats = swath_radius * (2 * length_ + std::numbers::pi * swath_radius);
    return std::min(1.0, cells_ * swath_cell * swath_cell / without_repeats);
}

Scorecard::Scorecard(std::uint64_t seed, double cruising_speed)
    : reef_{Reef::shared(seed)}, slow_speed_{cruising_speed / 5} {}

void Scorecard::observe(Time time, const Odometry& truth, const Target* target) {
    const Placing body = Placing::of(truth.pose.pose);
    if (touches(*reef_, body)) {
        if (!last_touch_ || time - *last_touch_ > contact_gap) contacts_.push_back(truth.pose.pose.position);
        last_touch_ = time;
    }

    if (!last_position_) start_ = end_ = last_under_way_ = time;
    const Time step = time - std::exchange(end_, time);
    distance_ += glm::distance(body.position, last_position_.value_or(body.position));
    last_position_ = body.position;
    swath_.extend(body.position);

    if (target != nullptr && target->hold_depth) {
        squared_depth_error_ += std::pow(-body.position.z - target->depth, 2) * to_seconds(step);
        depth_held_ += step;
    }
    const double roll = std::atan2(body.axes[1].z, body.axes[2].z) - (target != nullptr ? target->roll : 0);
    roll_ = std::max(roll_, std::abs(std::remainder(roll, turn)));

    const bool slow = std::abs(truth.twist.twist.linear.x) < slow_speed_;
    if (!slow) last_under_way_ = time;
    longest_halt_ = std::max(longest_halt_, time - last_under_way_);

    if (!frame_cadence_.due(time, frame_rate)) return;
    const Outlook outlook = look_ahead(*reef_, body);
    ++frames_;
    over_10_ += outlook.coral > 0.1 ? 1 : 0;
    over_25_ += outlook.coral > 0.25 ? 1 : 0;
    nearest_sum_ += outlook.nearest;
    look_down(body, slow);
}

void Scorecard::look_down(const Placing& body, bool slow) {
    const auto around = reef_->around(body.position);
    const Pinhole pinhole{*around, camera_on(body, Mount::down)};
    bool any = false;
    for (const Hit& hit : glance(*around, pinhole)) {
        const Placement* thing = around->placement(hit.instance);
        if (thing == nullptr || reef_->shape(*thing).what != Class::rare_object) continue;
        any = true;
        const vec3 middle = pinhole.project(around->local(thing->foot));
        Sighting& sighting = sightings_[{thing->foot.x, thing->foot.y}];
        sighting.passed |= middle.z > 0 && Area{dvec2{0}, dvec2{1}}.contains(vec2{middle});
        sighting.hovered |= slow;
    }
    rare_frames_ += any ? 1 : 0;
}

std::map<std::string, double> Scorecard::metrics() const {
    double passed = 0;
    double hovered = 0;
    for (const auto& [place, sighting] : sightings_) {
        passed += sighting.passed ? 1 : 0;
        hovered += sighting.passed && sighting.hovered ? 1 : 0;
    }
    return {
        {"distance_m", distance_},
        {"duration_s", to_seconds(end_ - start_)},
        {"longest_halt_s", to_seconds(longest_halt_)},
        {"contacts", contacts_.size()},
        {"depth_held_s", to_seconds(depth_held_)},
        {"depth_rms_m", std::sqrt(share(squared_depth_error_, to_seconds(depth_held_)))},
        {"roll_max_deg", roll_ * 360 / turn},
        {"coral_over_10pct", share(over_10_, frames_)},
        {"coral_over_25pct", share(over_25_, frames_)},
        {"nearest_obstacle_mean_m", share(nearest_sum_, frames_)},
        {"new_ground_share", swath_.new_share()},
        {"rare_objects_passed", passed},
        {"rare_objects_hovered", hovered},
        {"rare_object_frames", rare_frames_},
    };
}

Score Scorecard::score() const {
    std::vector<Measure> measures;
    for (const auto& [name, value] : metrics()) measures.push_back({name, value});
    std::vector<Point> hovered;
    std::vector<Point> missed;
    for (const auto& [place, sighting] : sightings_) {
        if (sighting.passed) (sighting.hovered ? hovered : missed).push_back({place.first, place.second});
    }
    return {measures, contacts_, hovered, missed};
}

}  // namespace wrasse::sim
