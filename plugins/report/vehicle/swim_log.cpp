#include "swim_log.hpp"

#include "dive_log.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace wrasse::report {
namespace {

constexpr double degrees_a_radian = 180 / std::numbers::pi;
/// Leaves out the stop with which every course ends.
constexpr std::int64_t shortest_pause = 150'000'000;

/// NaN, which a series leaves out, for a value that is missing or would wreck an axis.
double credible(std::optional<double> value) { return value && std::abs(*value) < 1e8 ? *value : std::nan(""); }

}  // namespace

void SwimLog::add(const VehicleState& state) {
    end = state.time;
    if (!begin) begin = end;
    add_attitude(state.attitude, state.target);

    depth.actual.add(end, credible(state.depth));
    if (state.target && state.target->hold_depth) {
        depth.target.add(end, credible(state.target->depth));
        squared_depth_error.add(end, std::pow(credible(state.depth) - credible(state.target->depth), 2));
    }

    const double v = credible(state.v);
    speed.actual.add(end, credible(state.speed));
    speed.target.add(end, v * cruise);
    if (state.flippers && std::isfinite(v)) postures.add(*state.flippers, v);

    if (!state.place || std::isnan(credible(state.place->x) + credible(state.place->y))) return;
    const double pace = state.speed ? credible(state.speed) : v * cruise;
    track.add(*state.place, std::isnan(pace) ? 0 : pace);
    if (std::isfinite(v)) follow_pause(v, *state.place, pace);
}

void SwimLog::add_attitude(const Quaternion& q, const std::optional<Target>& target) {
    const double norm = q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z;
    if (!std::isnormal(credible(norm))) return;
    const double bank = degrees_a_radian * std::atan2(2 * (q.w * q.x + q.y * q.z), norm - 2 * (q.x * q.x + q.y * q.y));
    const double dip = degrees_a_radian * std::asin(std::clamp(2 * (q.w * q.y - q.z * q.x) / norm, -1.0, 1.0));
    const double yaw = degrees_a_radian * std::atan2(2 * (q.w * q.z + q.x * q.y), norm - 2 * (q.y * q.y + q.z * q.z));
    const auto turn_to = [](double to, double from) { return std::remainder(to - from, 360); };
    yaw_ += turn_to(yaw, yaw_);
    roll.actual.add(end, bank);
    pitch.actual.add(end, dip);
    heading.actual.add(end, yaw_);

    const double roll_wanted = target ? turn_to(degrees_a_radian * target->roll, 0) : 0;
    roll_error.add(end, std::abs(turn_to(roll_wanted, bank)));
    if (!target) return;
    roll.target.add(end, roll_wanted);
    heading.target.add(end, yaw_ + turn_to(degrees_a_radian * target->heading, yaw_));
    if (!target->hold_depth) pitch.target.add(end, turn_to(degrees_a_radian * target->pitch, 0));
}

void SwimLog::follow_pause(double v, const Point& place, double pace) {
    if (!lingers(pause_.has_value(), v)) return pause_.reset();
    if (!pause_) pause_ = Pause{end, end, place, pace};
    pause_->end = end;
    if (pace < pause_->speed) pause_ = Pause{pause_->begin, end, place, pace};
    if (end - pause_->begin < shortest_pause) return;
    pause_count += std::exchange(last_counted_, pause_->begin) != pause_->begin;
    if (!pauses.empty() && pauses.back().begin == pause_->begin) pauses.pop_back();
    pauses.push_back(*pause_);
    if (pauses.size() > most_pauses) {
        pauses.erase(std::ranges::min_element(pauses, {}, [](const Pause& each) { return each.end - each.begin; }));
    }
}

}  // namespace wrasse::report
