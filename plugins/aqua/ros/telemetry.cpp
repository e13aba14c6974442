#include "telemetry.hpp"

#include "conventions.hpp"
#include "flippers.hpp"
#include "situation.hpp"

#include <fmt/core.h>

namespace wrasse::aqua {
namespace {

constexpr Time max_silence = std::chrono::seconds{1};
constexpr double max_disagreement = 20 * degree;
/// States in a row, since the two topics are not sampled together.
constexpr int lasting_disagreement = 10;

/// Whether a reading is an old one sent again. The robot's computers keep different times, so a stamp says no more.
bool repeats(const msg::Header& header, ros::Time& last) {
    return std::exchange(last, header.stamp) == header.stamp && !header.stamp.isZero();
}

Eigen::Vector3d up_in(const Quaternion& attitude) {
    return Eigen::Quaterniond{attitude.w, attitude.x, attitude.y, attitude.z}.conjugate() * Eigen::Vector3d::UnitZ();
}

}  // namespace

void Telemetry::listen(ros::NodeHandle& handle, const std::stop_token& stop) {
    const auto at_once = ros::TransportHints{}.tcpNoDelay();
    const std::array subscribers{
        handle.subscribe(settings_.prefix + "/state", 1, &Telemetry::on_state, this, at_once),
        handle.subscribe(settings_.imu_topic, 1, &Telemetry::on_imu, this, at_once),
        handle.subscribe(settings_.prefix + "/health", 1, &Telemetry::on_health, this, at_once)};
    await_stop(stop);
}

Telemetry::News Telemetry::take() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(news_, {});
}

void Telemetry::warn(std::string text) {
    const std::scoped_lock lock{mutex_};
    news_.warnings.push_back(std::move(text));
}

Health Telemetry::health() const {
    const std::scoped_lock lock{mutex_};
    Health health = battery_;
    health.link = state_heard_ && steady_now() - *state_heard_ < max_silence;
    if (health.link) return health;

    if (!unknown_version_.empty()) {
        health.detail =
            fmt::format("{}/state has the MD5 {}, which is that of neither the StateMsg of 2016 nor of 2019",
                        settings_.prefix, unknown_version_);
    } else if (const std::string trouble = Errand::master_trouble(); !trouble.empty()) {
        health.detail = trouble;
    } else {
        health.detail = fmt::format(
            "nothing new comes on {}/state; check the robot's software, and that its ROS_IP can "
            "be reached",
            settings_.prefix);
    }
    return health;
}

std::uint64_t Telemetry::connection() const {
    const std::scoped_lock lock{mutex_};
    return connection_;
}

double Telemetry::depth() const {
    const std::scoped_lock lock{mutex_};
    return depth_;
}

void Telemetry::on_state(const ros::MessageEvent<const aquacore::StateMsg>& event) {
    const std::scoped_lock lock{mutex_};
    if (event.getConnectionHeaderPtr() != state_sender_) {
        const std::string& md5 = event.getConnectionHeader()["md5sum"];
        const bool known = std::ranges::count(aquacore::StateMsg::versions, md5) > 0;
        unknown_version_ = known ? "" : md5;
        if (!known) return;
        state_sender_ = event.getConnectionHeaderPtr();
        ++connection_;
    }
    const aquacore::StateMsg& state = *event.getMessage();
    if (repeats(state.header, state_stamp_)) return;
    state_heard_ = steady_now();
    depth_ = state.depth;
    const Pose& pose = news_.state.emplace(from_ros(state));

    if (!imu_attitude_ || disagreements_ == lasting_disagreement) return;
    const bool apart = up_in(pose.orientation).dot(up_in(*imu_attitude_)) < std::cos(max_disagreement);
    imu_attitude_.reset();
    disagreements_ = apart ? disagreements_ + 1 : 0;
    if (disagreements_ == lasting_disagreement) {
        news_.warnings.push_back(
            fmt::format("{} and {}/state differ on which way is up; do not dive until the IMU's axes are x forward, y "
                        "left and z up",
                        settings_.imu_topic, settings_.prefix));
    }
}

void Telemetry::on_imu(const msg::Imu& imu) {
    const std::scoped_lock lock{mutex_};
    if (!repeats(imu.header, imu_stamp_)) imu_attitude_ = news_.imu.emplace(from_ros(imu)).orientation;
}

void Telemetry::on_health(const aquacore::Health& health) {
    const std::scoped_lock lock{mutex_};
    const double used = health.battery_dod / settings_.empty_dod;
    // A robot that does not measure its battery sends zeros.
    const bool measured = std::isfinite(used) && (used > 0 || health.voltage > 0);
    battery_.battery = measured ? std::clamp(1 - used, 0.0, 1.0) : -1;
    battery_.voltage = std::isfinite(health.voltage) ? health.voltage : 0;
    if (used > 1 && !std::exchange(said_overdrawn_, true)) {
        news_.warnings.push_back(
            fmt::format("the battery's depth of discharge is {:g}; if that is a percentage, set 'empty_dod' to 100",
                        health.battery_dod));
    }
}

}  // namespace wrasse::aqua
