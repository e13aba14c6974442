#include "history.hpp"

#include <wrasse/messages/control.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/messages/summary.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wrasse::monitor {
namespace {

constexpr double degrees_a_radian = 180 / std::numbers::pi;

struct Reading {
    std::string_view plot;
    double value = 0;
};
using Readings = std::vector<Reading>;

Readings readings(const Surprise& surprise) { return {{"surprise", surprise.q}}; }
Readings readings(const Speed& speed) { return {{"speed", speed.v}}; }
Readings readings(const Depth& depth) { return {{"depth", depth.depth}}; }
Readings readings(const Range& range) { return {{"range", range.range}}; }

Readings readings(const Quaternion& q) {
    const double norm = q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z;
    if (!std::isnormal(norm)) return {};
    const double roll = std::atan2(2 * (q.w * q.x + q.y * q.z), norm - 2 * (q.x * q.x + q.y * q.y));
    const double pitch = std::asin(std::clamp(2 * (q.w * q.y - q.z * q.x) / norm, -1.0, 1.0));
    const double heading = std::atan2(2 * (q.w * q.z + q.x * q.y), norm - 2 * (q.y * q.y + q.z * q.z));
    return {{"roll", roll}, {"pitch", pitch}, {"heading", heading}};
}
Readings readings(const Imu& imu) { return readings(imu.orientation); }
Readings readings(const PoseStamped& pose) { return readings(pose.pose.orientation); }

Readings readings(const Odometry& odometry) {
    Readings all = readings(odometry.pose.pose.orientation);
    all.push_back({"depth", -odometry.pose.pose.position.z});
    return all;
}

Readings readings(const Target& target) {
    return {{"roll", target.roll},
            {"heading", target.heading},
            target.hold_depth ? Reading{"depth", target.depth} : Reading{"pitch", target.pitch}};
}

using Reader = Readings (*)(const Encoded&);

template <Message... Types>
std::map<std::string_view, Reader> readers_of() {
    return {{type_of<Types>().name, [](const Encoded& message) { return readings(message.as<Types>()); }}...};
}

const std::map<std::string_view, Reader>& readers() {
    static const auto all = readers_of<Surprise, Speed, Depth, Range, Imu, PoseStamped, Odometry, Target>();
    return all;
}

Time bucket_width(std::size_t span) { return Time{History::spans.at(span)} / History::buckets_a_span; }

/// Finer digits would only lengthen the JSON.
double rounded(double value) { return std::round(value * 1000) / 1000; }

}  // namespace

bool History::plots(std::string_view type) { return readers().contains(type); }

void History::add(const Encoded& message) {
    if (!plots(message.type)) return;
    for (const auto& [plot, value] : readers().at(message.type)(message)) {
        Line& line = lines_[{plot, message.output}];
        line.is_target = message.is<Target>();
        const bool is_angle = plot == "roll" || plot == "pitch" || plot == "heading";
        if (message.time > line.time) add(line, message.time, is_angle ? degrees_a_radian * value : value, is_angle);
    }
}

void History::add(Line& line, Time time, double value, bool is_angle) {
    line.time = time;
    line.value = value;
    if (!std::isfinite(value)) return;
    ++revision_;
    for (std::size_t span = 0; span < spans.size(); ++span) {
        std::deque<Bucket>& buckets = line.buckets[span];
        const std::int64_t index = time / bucket_width(span);
        if (buckets.empty() || buckets.back().index != index) buckets.push_back({index, value, value});
        while (buckets.front().index < index - buckets_a_span) buckets.pop_front();

        Bucket& bucket = buckets.back();
        // The mean of 179 and -179 degrees is 180.
        const double mean = bucket.count == 0 ? value : bucket.sum / static_cast<double>(bucket.count);
        const double near = is_angle ? mean + std::remainder(value - mean, 360) : value;
        bucket.lowest = std::min(bucket.lowest, near);
        bucket.highest = std::max(bucket.highest, near);
        bucket.sum += near;
        ++bucket.count;
        bucket.revision = revision_;
    }
}

Json History::lines(std::size_t span, std::uint64_t since) const {
    Json all = Json::array();
    for (const auto& [name, line] : lines_) {
        Json changed = Json::array();
        for (const Bucket& bucket : line.buckets.at(span)) {
            if (bucket.revision <= since) continue;
            changed.push_back({bucket.index, rounded(bucket.lowest),
                               rounded(bucket.sum / static_cast<double>(bucket.count)), rounded(bucket.highest)});
        }
        all.push_back({{"plot", name.first},
                       {"output", name.second},
                       {"target", line.is_target},
                       {"time_s", rounded(to_seconds(line.time))},
                       {"value", rounded(line.value)},
                       {"bucket_s", to_seconds(bucket_width(span))},
                       {"buckets", std::move(changed)}});
    }
    return all;
}

}  // namespace wrasse::monitor
