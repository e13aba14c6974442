#include "trajectory/placing.hpp"

#include "trajectory/scale.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wrasse::survey {
namespace {

using Eigen::Vector3d;

/// From the body's origin to the camera, in the world's axes.
Vector3d arm_of(const Station& station, const Knowledge& known) {
    return station.pose.axes * known.camera_to_body.linear().transpose() * known.camera_to_body.translation();
}

/// The camera's z by the gauge, which is averaged over a moment since it reads faster than most cameras.
std::vector<double> gauged_heights(std::span<const Station> stations, const Knowledge& known) {
    std::vector<double> heights;
    for (const Station& station : stations) {
        double depth = 0;
        for (const double offset : {-0.1, 0.0, 0.1}) depth += known.gauge.depth_at(station.time + offset) / 3;
        heights.push_back(arm_of(station, known).z() - depth);
    }
    return heights;
}

struct Evidence {
    std::vector<ScaleClue> clues;
    std::string source;
};

/// What the user states comes before what the sensors suggest.
Evidence evidence_of(const FloorOdometry& odometry, const Knowledge& known, std::vector<double> heights) {
    const std::vector<Station>& stations = odometry.stations();
    if (known.altitude > 0) {
        return {clues_from_altitudes(stations, std::vector(stations.size(), known.altitude)),
                fmt::format("an altitude of {:g} m, taken to be held throughout", known.altitude)};
    }
    if (known.floor_depth > 0) {
        for (double& height : heights) height += known.floor_depth;
        return {clues_from_altitudes(stations, heights),
                fmt::format("the depth gauge, over a floor taken to be level and {:g} m deep", known.floor_depth)};
    }
    if (auto echoes = odometry.soundings().clues(); !echoes.empty()) {
        Evidence evidence{std::move(echoes), "the altimeter"};
        const std::vector<ScaleClue> swings = clues_from_depth(stations, heights);
        evidence.clues.insert(evidence.clues.end(), swings.begin(), swings.end());
        if (!swings.empty()) evidence.source += " and changes of depth";
        return evidence;
    }
    return {clues_from_depth(stations, heights), "changes of depth alone"};
}

/// Leaves out the jitter of a vehicle that stays in one place.
void measure_distance(std::span<const Fix> fixes, Trajectory& trajectory) {
    const Fix* counted = fixes.data();
    for (const Fix& fix : fixes) {
        const Point& from = counted->pose.position;
        const Point& to = fix.pose.position;
        const double step = std::hypot(to.x - from.x, to.y - from.y);
        if (step < fix.altitude / 25) continue;
        (fix.tracked ? trajectory.tracked_distance : trajectory.guessed_distance) += step;
        counted = &fix;
    }
}

}  // namespace

void Gauge::add(double time, double depth) {
    if (std::isfinite(depth) && (readings_.empty() || time > readings_.back().time)) readings_.push_back({time, depth});
}

double Gauge::depth_at(double time) const {
    const auto after = std::ranges::lower_bound(readings_, time, {}, &Reading::time);
    const Reading next = after != readings_.end() ? *after : Reading{HUGE_VAL, 0};
    const Reading last = after != readings_.begin() ? after[-1] : Reading{-HUGE_VAL, 0};
    if (next.time - last.time <= 2)
        return std::lerp(last.depth, next.depth, (time - last.time) / (next.time - last.time));
    if (next.time - time <= 0.2) return next.depth;
    return time - last.time <= 0.2 ? last.depth : NAN;
}

Placing place(const FloorOdometry& odometry, const Knowledge& known) {
    constexpr double greatest_error = 0.15;
    const std::vector<Station>& stations = odometry.stations();
    const std::vector<double> heights = gauged_heights(stations, known);
    const Evidence evidence = evidence_of(odometry, known, heights);
    Scales scales = smooth_scale(stations, evidence.clues);
    const bool in_metres = known.knows_lens && scales.error <= greatest_error;

    Placing placing{stations, {.in_metres = in_metres}, scales.error};
    if (in_metres) {
        placing.trajectory.scale =
            fmt::format("The scale is from {}, and is typically within {:.0f}%{}.", evidence.source,
                        std::ceil(100 * scales.error), known.altitude + known.floor_depth > 0 ? " if that is so" : "");
    } else {
        placing.trajectory.scale = fmt::format(
            "There is no scale, so lengths are in altitudes, and the altitude is taken to be steady. For metres, {}.",
            known.knows_lens ? "record an altimeter, or set 'altitude_m', or record depth and set 'floor_depth_m'"
            : evidence.clues.empty() ? "set 'calibration' or 'view_width_deg', and 'altitude_m'"
                                     : "set 'calibration' or 'view_width_deg'");
        scales = smooth_scale(stations, clues_from_altitudes(stations, std::vector(stations.size(), 1.0)));
    }

    std::vector<Fix> fixes;
    for (std::size_t i = 0; i < stations.size(); ++i) {
        Station& camera = placing.cameras[i];
        const Vector3d arm = in_metres ? arm_of(camera, known) : Vector3d::Zero();
        camera.altitude *= scales.metres[i];
        camera.pose.place = i == 0 ? arm
                                   : placing.cameras[i - 1].pose.place +
                                         scales.metres[i] * (stations[i].pose.place - stations[i - 1].pose.place);
        if (in_metres && std::isfinite(heights[i])) camera.pose.place.z() = heights[i];
        const Vector3d body = camera.pose.place - arm;
        const Eigen::Quaterniond turn{Eigen::Matrix3d{camera.pose.axes * known.camera_to_body.linear().transpose()}};
        fixes.push_back({camera.time,
                         {{body.x(), body.y(), body.z()}, {turn.x(), turn.y(), turn.z(), turn.w()}},
                         camera.altitude,
                         camera.tracked});
    }
    measure_distance(fixes, placing.trajectory);
    placing.trajectory.fixes = fixes;
    return placing;
}

}  // namespace wrasse::survey
