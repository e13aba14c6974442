/// The messages and services of the robot's ROS 1 package `aquacore`, spelt out so that nobody needs the package.
#pragma once

#include "ros_messages.hpp"

#include <ros/message_traits.h>
#include <ros/serialization.h>

#include <boost/array.hpp>

#include <array>
#include <tuple>

/// The end of the definition of a message that has a header.
#define AQUACORE_HEADER_DEFINITION                                                       \
    "================================================================================\n" \
    "MSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n"

namespace wrasse::aqua::aquacore {

struct Command {
    static constexpr const char* type = "aquacore/Command";
    static constexpr const char* md5 = "25d10593eab44377302838c0a409503e";
    static constexpr const char* definition =
        "float32 speed\nfloat32 yaw\nfloat32 pitch\nfloat32 roll\nfloat32 heave\n";
    static auto fields(auto& m) { return std::tie(m.speed, m.yaw, m.pitch, m.roll, m.heave); }

    float speed = 0;  ///< 0 to 1; the rest are within -1 and 1
    float yaw = 0;    ///< To the right
    float pitch = 0;  ///< Nose down
    float roll = 0;   ///< Right side down
    float heave = 0;  ///< Up
};

struct PeriodicLegCommand {
    static constexpr const char* type = "aquacore/PeriodicLegCommand";
    static constexpr const char* md5 = "48094d6d773e147611fe2c7c7ff18406";
    static constexpr const char* definition =
        "Header header\nfloat32[6] amplitudes\nfloat32[6] frequencies\nfloat32[6] phase_offsets\n"
        "float32[6] leg_offsets\nfloat32[6] leg_velocities\n" AQUACORE_HEADER_DEFINITION;
    static auto fields(auto& m) {
        return std::tie(m.header, m.amplitudes, m.frequencies, m.phase_offsets, m.leg_offsets, m.leg_velocities);
    }

    msg::Header header;
    boost::array<float, 6> amplitudes{}, frequencies{}, phase_offsets{}, leg_offsets{}, leg_velocities{};
};

/// The message of 2016, with which that of 2019 begins. It subscribes to either.
struct StateMsg {
    static constexpr const char* type = "aquacore/StateMsg";
    static constexpr const char* md5 = "*";
    static constexpr std::array<const char*, 2> versions{"6b043d5655d703b4e0a8858969aca929",
                                                         "8f3da9637657db8621e960d32a985a35"};
    static constexpr const char* definition =
        "Header header\nint32 LED\nint32 Gait\nfloat32 RollAngle\nfloat32 PitchAngle\nfloat32 YawAngle\n"
        "float32 RollTargetAngle\nfloat32 PitchTargetAngle\nfloat32 YawTargetAngle\nfloat32 DepthTarget\n"
        "float32 AvgRollCommand\nfloat32 AvgPitchCommand\nfloat32 AvgYawCommand\nfloat32 AvgHeaveCommand\n"
        "float32 AvgSurgeCommand\nint32 AutopilotMode\nfloat32 Depth\nfloat32 Speed\n" AQUACORE_HEADER_DEFINITION;
    static auto fields(auto& m) {
        return std::tie(m.header, m.led, m.gait, m.roll, m.pitch, m.yaw, m.targets, m.mean_commands, m.autopilot_mode,
                        m.depth, m.speed);
    }

    msg::Header header;
    std::int32_t led = 0, gait = 0;
    float roll = 0;   ///< Degrees, right side down
    float pitch = 0;  ///< Degrees, nose up
    float yaw = 0;    ///< Degrees, to the right
    boost::array<float, 4> targets{};
    boost::array<float, 5> mean_commands{};
    std::int32_t autopilot_mode = 0;
    float depth = 0;
    float speed = 0;
};

struct KeepAlive {
    static constexpr const char* type = "aquacore/KeepAlive";
    static constexpr const char* md5 = "24fb7054ad8b54e70f691c17acc4088d";
    static constexpr const char* definition = "bool keepalive\n";
    static auto fields(auto& m) { return std::tie(m.keepalive); }

    bool keepalive = false;  ///< False stops the robot
};

struct Health {
    static constexpr const char* type = "aquacore/Health";
    static constexpr const char* md5 = "c0da3e4b5a27813e5a5902cdd7574858";
    static constexpr const char* definition =
        "Header header\nfloat32[] positions\nfloat32[] temperatures\nfloat32 voltage\nfloat32 current\n"
        "float32 avgvoltage\nfloat32 avgcurrent\nfloat32 avgpower\nfloat32 battery_dod\n"
        "float32[] hs_temp\n" AQUACORE_HEADER_DEFINITION;
    static auto fields(auto& m) {
        return std::tie(m.header, m.positions, m.temperatures, m.voltage, m.current, m.avgvoltage, m.avgcurrent,
                        m.avgpower, m.battery_dod, m.hs_temp);
    }

    msg::Header header;
    msg::Vector<float> positions, temperatures;
    float voltage = 0, current = 0, avgvoltage = 0, avgcurrent = 0, avgpower = 0;
    float battery_dod = 0;  ///< Depth of discharge
    msg::Vector<float> hs_temp;
};

/// No service has more than one field each way, so a message of std_msgs has the same bytes.
template <class Request, class Response>
struct Service {
    const char* name;
    const char* type;
    const char* md5;
};

inline constexpr Service<msg::Empty, msg::Empty> calibrate{"calibrate", "std_srvs/Empty",
                                                           "d41d8cd98f00b204e9800998ecf8427e"};
inline constexpr decltype(calibrate) zero_depth{"zerodepth", calibrate.type, calibrate.md5};
inline constexpr Service<msg::Empty, msg::Bool> is_calibrated{"is_calibrated", "aquacore/IsCalibrated",
                                                              "e431d687bf4b2c65fbd94b12ae0cb5d9"};
inline constexpr Service<msg::Bool, msg::Bool> set_pause{"pause", "aquacore/SetPauseMode",
                                                         "313b4007c7badea2cfc258f5f204bf3a"};
inline constexpr Service<msg::String, msg::Bool> set_gait{"set_gait", "aquacore/SetGait",
                                                          "32777b381fb403c1a3470fd2f46597fe"};
inline constexpr Service<msg::Int32, msg::Bool> set_autopilot{"set_autopilot_mode", "aquacore/SetAutopilotMode",
                                                              "0b08a36ed67e50c96239bec8f215b27f"};
/// Served only while the robot's stock ROS autopilot runs.
inline constexpr decltype(set_autopilot) set_stock_autopilot{"set_3Dauto_mode", set_autopilot.type, set_autopilot.md5};

inline constexpr std::string_view flipper_gait = "flexible-sine";
inline constexpr std::string_view body_gait = "hover-midoff";

template <class M>
concept Message = requires(M message) {
    M::md5;
    M::fields(message);
};

template <class M, const char* const& text>
struct Trait {
    static const char* value() { return text; }
    static const char* value(const M& /*message*/) { return text; }
};

}  // namespace wrasse::aqua::aquacore

template <wrasse::aqua::aquacore::Message M>
struct ros::message_traits::MD5Sum<M> : wrasse::aqua::aquacore::Trait<M, M::md5> {};
template <wrasse::aqua::aquacore::Message M>
struct ros::message_traits::DataType<M> : wrasse::aqua::aquacore::Trait<M, M::type> {};
template <wrasse::aqua::aquacore::Message M>
struct ros::message_traits::Definition<M> : wrasse::aqua::aquacore::Trait<M, M::definition> {};

template <wrasse::aqua::aquacore::Message M>
struct ros::serialization::Serializer<M> {
    template <class Stream, class T>
    static void allInOne(Stream& stream, T message) {
        std::apply([&](auto&... field) { (stream.next(field), ...); }, M::fields(message));
    }
    ROS_DECLARE_ALLINONE_SERIALIZER
};
