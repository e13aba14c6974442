#pragma once

#include <wrasse/harness.hpp>
#include <wrasse/messages/control.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>

#include <cmath>
#include <numbers>
#include <set>

namespace wrasse::aqua {

/// The truth of one moment. Angles are in degrees.
struct Moment {
    double depth, roll, pitch, heading, speed;
};
using Track = std::vector<Moment>;

/// An autopilot and a gait in closed loop with the simulated vehicle, which starts 4 m deep in surge of 0.1 m/s.
class Swimmer {
public:
    explicit Swimmer(std::uint64_t seed, const std::string& prefix = "")
        : vehicle{"sim.vehicle", seed}, autopilot{"aqua." + prefix + "autopilot"}, gait{"aqua." + prefix + "gait"} {}

    Track swim(Time duration, double v) {
        constexpr Time period = 20ms;
        Track track;
        for (const Time end = now_ + duration; now_ < end;) {
            now_ += period;
            vehicle.advance(period);
            track.push_back(moment_of(vehicle.last<Odometry>("truth")));
            if (!cut.contains("imu")) autopilot.put("imu", vehicle.last<Imu>("imu"), now_);
            for (const Depth& depth : vehicle.sent<Depth>("depth")) {
                if (!cut.contains("depth")) autopilot.put("depth", depth, now_);
            }
            if (!cut.contains("target")) autopilot.put("target", target, now_);
            if (!cut.contains("speed")) autopilot.put("speed", Speed{v}, now_);
            autopilot.advance(period);
            gait.advance(period);
            if (!cut.contains("command")) gait.feed("command", autopilot.last<BodyCommand>("command"), now_);
            for (const FlipperCommand& command : gait.sent<FlipperCommand>("flippers")) {
                vehicle.put("flippers", flippers = command, now_);
            }
            for (Harness* node : {&vehicle, &autopilot, &gait}) node->clear();
        }
        return track;
    }

    Harness vehicle, autopilot, gait;
    Target target{.depth = 4};
    std::set<std::string> cut;  ///< The inputs that get no more messages
    FlipperCommand flippers;    ///< The newest

private:
    static Moment moment_of(const Odometry& truth) {
        constexpr double degrees = 180 / std::numbers::pi;
        const auto [x, y, z, w] = truth.pose.pose.orientation;
        return {.depth = -truth.pose.pose.position.z,
                .roll = degrees * std::atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
                .pitch = degrees * std::asin(2 * (w * y - x * z)),
                .heading = degrees * std::atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
                .speed = truth.twist.twist.linear.x};
    }

    Time now_{};
};

}  // namespace wrasse::aqua
