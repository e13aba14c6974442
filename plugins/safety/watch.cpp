#include "watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wrasse::safety {
namespace {

using namespace std::chrono_literals;

constexpr Time max_health_age = 1s;
/// A battery's voltage sags for a moment under a burst of thrust.
constexpr Time max_sag = 2s;

/// Empty if the reading is fresh.
template <class T>
std::string staleness(const Reading<T>& reading, Time now, Time max_age, std::string_view name) {
    if (reading.message == nullptr) return fmt::format("no {} has come", name);
    if (now - reading.time <= max_age) return {};
    return fmt::format("the newest {} is more than {:g} s old", name, to_seconds(max_age));
}

bool finite(const Vector3& v) { return std::isfinite(v.x + v.y + v.z); }

bool sound(const Target& target) { return std::isfinite(target.roll + target.pitch + target.heading + target.depth); }
bool sound(const Speed& speed) { return std::isfinite(speed.v); }
bool sound(const Depth& depth) { return depth.depth > -10 && depth.depth < 11'000; }
bool sound(const Imu& imu) {
    const auto [x, y, z, w] = imu.orientation;
    // ROS marks an IMU that gives no attitude with a first covariance of -1.
    return std::abs(std::sqrt(x * x + y * y + z * z + w * w) - 1) < 0.1 && imu.orientation_covariance[0] != -1 &&
           finite(imu.angular_velocity) && finite(imu.linear_acceleration);
}

/// The message if it is fresh and sound. Otherwise null, with the fault among the findings.
template <class T>
const T* vetted(const Reading<T>& reading, Time now, Time max_age, std::string_view name, Fault::Kind when_stale,
                Findings& findings) {
    if (std::string cause = staleness(reading, now, max_age, name); !cause.empty()) {
        findings.faults[when_stale] = std::move(cause);
        return nullptr;
    }
    if (sound(*reading.message)) return reading.message;
    findings.faults[Fault::non_finite] = fmt::format("the {} is not finite, or not possible", name);
    return nullptr;
}

/// Of a few thousand bytes from all over the picture: enough to hold a sensor's noise, and brief at any size.
std::size_t fingerprint_of(const Image& image) {
    const std::string_view bytes{reinterpret_cast<const char*>(image.data.data()), image.data.size()};
    std::size_t fingerprint = 0;
    for (int patch = 0; patch < 64; ++patch) {
        const double place = std::fmod(patch * std::numbers::phi, 1.0) * static_cast<double>(bytes.size());
        fingerprint =
            31 * fingerprint + std::hash<std::string_view>{}(bytes.substr(static_cast<std::size_t>(place), 64));
    }
    return fingerprint;
}

}  // namespace

Findings Watch::inspect(const Readings& readings) {
    Findings findings;
    inspect_mission(readings, findings);
    inspect_state(readings, findings);
    inspect_health(readings, findings);
    if (readings.image) findings.faults[Fault::camera] = inspect_camera(*readings.image, readings.now);
    return findings;
}

void Watch::inspect_mission(const Readings& readings, Findings& findings) const {
    if (const Speed* speed = vetted(readings.speed, readings.now, limits_.target, "speed", Fault::target, findings)) {
        findings.v = std::clamp(speed->v, 0.0, 1.0);
    }
    if (const Target* target =
            vetted(readings.target, readings.now, limits_.target, "target", Fault::target, findings)) {
        findings.target = *target;
    }
    if (readings.done) findings.faults[Fault::end] = "the mission is done";
}

void Watch::inspect_state(const Readings& readings, Findings& findings) const {
    if (const Depth* depth = vetted(readings.depth, readings.now, limits_.state, "depth", Fault::state, findings)) {
        findings.depth = depth->depth;
        if (depth->depth > limits_.max_depth) {
            findings.faults[Fault::depth] = fmt::format("the depth is past 'max_depth_m', {:g} m", limits_.max_depth);
        }
    }
    if (const Imu* imu = vetted(readings.imu, readings.now, limits_.state, "attitude", Fault::state, findings)) {
        const auto [x, y, z, w] = imu->orientation;
        findings.heading = std::atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z);
        const double tilt = 2 * std::atan2(std::hypot(x, y), std::hypot(z, w)) * 180 / std::numbers::pi;
        if (tilt > limits_.max_tilt_deg) {
            findings.faults[Fault::attitude] =
                fmt::format("the tilt is past 'max_tilt_deg', {:g} degrees", limits_.max_tilt_deg);
        }
    }
}

void Watch::inspect_health(const Readings& readings, Findings& findings) {
    PerFault<std::string>& faults = findings.faults;
    faults[Fault::link] = staleness(readings.health, readings.now, max_health_age, "report of health");
    if (!faults[Fault::link].empty()) return;

    const Health& health = *readings.health.message;
    const auto detailed = [&](std::string_view cause) {
        return health.detail == "" ? std::string{cause} : fmt::format("{} ({})", cause, health.detail.view());
    };
    if (!health.link) faults[Fault::link] = detailed("there is no link to the vehicle");
    if (health.pilot) faults[Fault::pilot] = detailed("the pilot has the vehicle");
    if (health.leak) faults[Fault::leak] = "the vehicle reports a leak";
    // Without a link, nothing is known of the station.
    if (health.link && !health.ground_station) faults[Fault::station] = "the ground station is not heard";
    if (!std::isfinite(health.battery + health.voltage)) {
        faults[Fault::non_finite] = "the battery's reading is not finite";
    }

    const bool drained = health.battery >= 0 && health.battery < limits_.min_battery;
    const bool flat = health.voltage > 0 && health.voltage < limits_.min_voltage;
    if (!drained && !flat) return battery_low_since_.reset();
    if (!battery_low_since_) battery_low_since_ = readings.now;
    if (readings.now - *battery_low_since_ < max_sag) return;
    faults[Fault::battery] = drained ? fmt::format("the battery is low, at {:.0f}%", 100 * health.battery)
                                     : fmt::format("the battery is low, at {:.1f} V", health.voltage);
}

std::string Watch::inspect_camera(const Reading<Image>& image, Time now) {
    if (std::string cause = staleness(image, now, limits_.camera, "image"); !cause.empty()) return cause;
    if (last_image_ != image.time) {
        const std::size_t fingerprint = fingerprint_of(*image.message);
        if (!last_image_ || fingerprint != fingerprint_) last_new_picture_ = image.time;
        last_image_ = image.time;
        fingerprint_ = fingerprint;
    }
    if (image.time == last_new_picture_ || now - last_new_picture_ <= limits_.frozen) return {};
    return fmt::format("the camera has sent the same picture for more than {:g} s", to_seconds(limits_.frozen));
}

}  // namespace wrasse::safety
