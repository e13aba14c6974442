#include "aim.hpp"
#include "mounting.hpp"

#include <wrasse/messages/control.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wrasse::smoothing {

struct HeadingNode : Node {
    static constexpr bool control = true;
    static constexpr Time period = 40ms;
    /// Below this v, pitch has too little hold on the water to keep a vehicle from sinking.
    static constexpr double gliding_speed = 0.5;
    /// The depth to hold is that of a point this many metres along the aim: at rest, and at v = 1.
    static constexpr double least_lead = 0.6;
    static constexpr double most_lead = 0.9;

    Input<Imu> imu{this, "imu", "The vehicle's attitude"};
    Input<Manoeuvre> manoeuvre{this, "manoeuvre", "The classes to act on, with the image's time"};
    Latest<Depth> depth{this, "depth", 500ms, "The pressure gauge's depth"};
    Latest<Speed> wanted{this, "speed", 1s, "The speed to swim at; without it, `v`", optional};
    Output<Target> target{this, "target", "The heading, and the depth or pitch, to hold, at 25 Hz"};
    Output<Speed> speed{this, "speed", "The speed to swim at; 0 without a fresh, sound prediction"};

    Param<double> v{this,      "v", 1.0, between(0, 1), "Fraction of cruising speed, when `speed` is not connected",
                    adjustable};
    Param<double> yaw_gain{this,      "yaw_gain", 0.5, between(0, 1), "P: class 3 turns by P times half the view",
                           adjustable};
    Param<double> pitch_gain{this, "pitch_gain", 0.7, between(0, 1), "P for pitch", adjustable};
    Param<double> view_width{this, "view_width_deg", 107.0, between(10, 170),
                             "The camera's field of view, under water"};
    Param<double> view_height{this, "view_height_deg", 91.0, between(10, 170), "The same from top to bottom"};
    Param<double> max_climb{this, "max_climb_deg", 35.0, between(0, 60), "The steepest pitch up", adjustable};
    Param<double> max_dive{this, "max_dive_deg", 20.0, between(0, 60), "The steepest pitch down", adjustable};
    Param<double> max_droop{this,
                            "max_droop_deg_s",
                            20.0,
                            between(1, 10'000),
                            "The aim sinks no faster, as an obstacle leaves the view before the tail is past it",
                            adjustable};
    Param<bool> hold_depth{this, "hold_depth", true,
                           "Climb by a target depth, which resists surge; if false, by pitch alone"};
    Param<double> shallowest{this, "shallowest_m", 0.3, at_least(0), "The vehicle climbs no higher", adjustable};
    Param<double> max_age{this, "max_age_s", 0.6, between(0.05, 5), "The vehicle stops when its last image is older"};
    Param<Path> calibration{this, "calibration", Path{},
                            "Kalibr's camchain-imucam file; without it, the camera looks straight ahead"};
    Param<std::string> camera{this, "camera", "cam0", "The steering camera's name in that file"};
    Param<std::vector<double>> imu_rpy{
        this, "imu_rpy_deg", {}, "Roll, pitch and yaw, in the body frame, of the IMU in that file"};

    /// A manoeuvre, placed in the world.
    struct Course {
        Time time;
        Aim aim;
        double depth;
        double pace;
    };

    Mounting mounting;
    AttitudeHistory attitudes;
    std::optional<Course> course;
    std::optional<Target> refuge;  ///< What to hold while stopped
    bool under_way = false;
    int stops = 0;

    void check() const override {
        if (calibration->empty() && !imu_rpy->empty()) {
            throw std::invalid_argument{"'imu_rpy_deg' describes the IMU of a Kalibr file; set 'calibration' too"};
        }
        if (!calibration->empty() && imu_rpy->size() != 3) {
            throw std::invalid_argument{
                "a Kalibr file places the camera on the IMU, and not the IMU on the body: set 'imu_rpy_deg' to [roll, "
                "pitch, yaw], which is [0, 0, 0] if the IMU's x is forward and its z up"};
        }
    }

    void start() override {
        if (!calibration->empty()) {
            const std::vector<double>& angles = *imu_rpy;
            mounting = read_kalibr(*calibration, *camera,
                                   rotation_of(angles[0] * degree, angles[1] * degree, angles[2] * degree));
        }
        set_timer(period);
    }

    void process() override {
        if (const auto attitude = imu ? attitude_from(*imu) : std::nullopt) attitudes.add(imu.time(), *attitude);
        if (manoeuvre) course = place(*manoeuvre, manoeuvre.time());
    }

    void tick() override {
        const std::optional<Eigen::Quaterniond> attitude = attitudes.at(observed());
        if (!attitude || !depth_known()) return halt("the attitude or the depth is unknown", {});
        const Target here{.heading = aim_along(*attitude * Eigen::Vector3d::UnitX()).heading, .depth = depth->depth};
        if (!course) return halt("the last prediction cannot be used", here);
        if (observed() - course->time > from_seconds(*max_age))
            return halt("the last prediction is older than 'max_age_s'", here);
        if (wanted.connected() && !(wanted && std::isfinite(wanted->v)))
            return halt("'speed' is stale or not finite", here);
        follow(*course, std::clamp(wanted ? wanted->v : *v, 0.0, 1.0) * course->pace);
    }

    void stop() override {
        speed.send({0});
        metric("stops", stops);
    }

private:
    bool depth_known() const { return depth && std::isfinite(depth->depth); }

    std::optional<Course> place(const Manoeuvre& chosen, Time time) const {
        const std::optional<Eigen::Quaterniond> attitude = attitudes.at(time + from_seconds(mounting.time_shift));
        const bool sound = chosen.pace > 0 && chosen.pace <= 1 && std::abs(chosen.yaw) <= straight_ahead &&
                           std::abs(chosen.pitch) <= straight_ahead;
        if (!sound || !attitude || !depth_known()) return {};
        Aim aim = aim_for(chosen, *yaw_gain * *view_width * degree / 6, *pitch_gain * *view_height * degree / 6,
                          *attitude * mounting.camera_to_body);
        if (course) {
            const double droop = *max_droop * degree * to_seconds(std::max(time - course->time, Time{}));
            aim.elevation = std::max(aim.elevation, course->aim.elevation - droop);
        }
        aim.elevation = std::clamp(aim.elevation, -*max_dive * degree, *max_climb * degree);
        return Course{time, aim, depth->depth, chosen.pace};
    }

    void follow(const Course& chosen, double forward) {
        under_way = true;
        refuge.reset();
        const double depth_ahead =
            chosen.depth - std::lerp(least_lead, most_lead, forward) * std::sin(chosen.aim.elevation);
        target.send({.pitch = -chosen.aim.elevation,
                     .heading = chosen.aim.heading,
                     .depth = std::max(depth_ahead, *shallowest),
                     .hold_depth = *hold_depth || forward < gliding_speed || depth_ahead < *shallowest});
        speed.send({forward});
    }

    void halt(const char* reason, const std::optional<Target>& here) {
        if (std::exchange(under_way, false) && stops++ == 0) warn(fmt::format("the vehicle stops, as {}", reason));
        if (!refuge) refuge = here;
        if (refuge) target.send(*refuge);
        speed.send({0});
    }
};
WRASSE_NODE(HeadingNode, "smoothing.heading", "Turns steering classes into a heading and a pitch in the world");

}  // namespace wrasse::smoothing
