#pragma once

#include "aquacore.hpp"
#include "errand.hpp"

#include <wrasse/messages/safety.hpp>
#include <wrasse/messages/sensors.hpp>

#include <memory>
#include <mutex>
#include <optional>

namespace wrasse::aqua {

/// The newest of what the robot says of itself. Any thread may call it.
class Telemetry {
public:
    struct Settings {
        std::string prefix;  ///< Of every topic and service but the IMU's, such as "/aqua"
        std::string imu_topic;
        double empty_dod;  ///< The depth of discharge of an empty battery
    };

    /// What has come since the last was taken.
    struct News {
        std::optional<Imu> imu;
        std::optional<Pose> state;
        std::vector<std::string> warnings;
    };

    explicit Telemetry(Settings settings) : settings_{std::move(settings)} {}

    /// The work of an Errand.
    void listen(ros::NodeHandle& handle, const std::stop_token& stop);

    News take();
    void warn(std::string text);
    /// Its `link` says only that the robot is heard.
    Health health() const;
    /// Counts the connections on which the state has come: it changes when the robot's software has restarted.
    std::uint64_t connection() const;
    double depth() const;

private:
    void on_state(const ros::MessageEvent<const aquacore::StateMsg>& event);
    void on_imu(const msg::Imu& imu);
    void on_health(const aquacore::Health& health);

    const Settings settings_;
    mutable std::mutex mutex_;
    News news_;
    boost::shared_ptr<ros::M_string> state_sender_;
    std::uint64_t connection_ = 0;
    std::string unknown_version_;
    ros::Time state_stamp_, imu_stamp_;
    std::optional<Time> state_heard_;
    double depth_ = 0;
    std::optional<Quaternion> imu_attitude_;
    int disagreements_ = 0;
    Health battery_;
    bool said_overdrawn_ = false;
};

}  // namespace wrasse::aqua
