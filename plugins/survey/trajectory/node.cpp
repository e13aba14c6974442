#include "trajectory/mosaic.hpp"
#include "trajectory/placing.hpp"
#include "trajectory/track_files.hpp"

#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace wrasse::survey {

struct TrajectoryNode : Node {
    static constexpr double guessed_view_width = 60;  // Degrees

    Input<Image> image{this, "image", "The downward camera's images"};
    Latest<Imu> imu{this, "imu", forever, "The body's attitude; without it, heading is from the images", optional};
    Input<Depth> depth{this, "depth", "The pressure gauge's depth, for z and for scale", optional};
    Latest<Range> altitude{this, "altitude", forever, "An altimeter's range down the body's z axis, for scale",
                           optional};
    Output<Trajectory> trajectory{this, "trajectory", "The whole track with its mosaic, at the end of the run"};

    Param<Path> calibration{this, "calibration", Path{}, "Kalibr's camchain or camchain-imucam file"};
    Param<std::string> camera{this, "camera", "cam0", "The downward camera's name in that file"};
    Param<std::vector<double>> imu_rpy{
        this, "imu_rpy_deg", {0, 0, 0}, "Roll, pitch and yaw, in the body frame, of the IMU in that file"};
    Param<double> view_width{this, "view_width_deg", 0.0, between(0, 150),
                             "In place of a calibration: the field of view under water; 0 if unknown"};
    Param<std::vector<double>> altimeter{
        this, "altimeter_m", {0, 0, 0}, "The altimeter's place in the body frame, from the IMU"};
    Param<double> held_altitude{this, "altitude_m", 0.0, between(0, 1000),
                                "For scale: the camera's altitude, if that was steady; else 0"};
    Param<double> floor_depth{this, "floor_depth_m", 0.0, between(0, 11'000),
                              "For scale, with `depth`: the floor's depth, if it is level; else 0"};
    Param<int> width{this, "width", 320, between(96, 2048), "Wider images are shrunk to this"};

    std::optional<Lens> lens;
    bool knows_mounting = false;
    double time_shift = 0;
    Knowledge known;
    std::optional<View> view;
    std::optional<FloorOdometry> odometry;
    Tiles tiles;
    std::size_t frames_with_attitude = 0;

    void check() const override {
        const auto demand = [](bool holds, const char* fault) {
            if (!holds) throw std::invalid_argument{fault};
        };
        demand(imu_rpy->size() == 3 && altimeter->size() == 3,
               "'imu_rpy_deg' and 'altimeter_m' are each three numbers");
        demand(*held_altitude == 0 || *floor_depth == 0, "set 'altitude_m' or 'floor_depth_m', not both");
        demand(*floor_depth == 0 || depth.connected(), "'floor_depth_m' needs the input 'depth'");
        demand(*view_width == 0 || *view_width >= 5, "'view_width_deg' is in degrees, from 5");
        demand(*view_width == 0 || calibration->empty(), "set 'calibration' or 'view_width_deg', not both");
    }

    void start() override {
        known = {Eigen::Isometry3d{looking_down()}, !calibration->empty() || *view_width > 0, *held_altitude,
                 *floor_depth};
        if (calibration->empty()) return;
        const KalibrCamera entry = common::read_kalibr_camera(*calibration, *camera);
        lens.emplace(entry);
        time_shift = entry.time_shift;
        if (!entry.to_imu) return;
        knows_mounting = true;
        const std::vector<double>& angles = *imu_rpy;
        known.camera_to_body =
            common::rotation_of(angles[0] * degree, angles[1] * degree, angles[2] * degree) * *entry.to_imu;
        if (const double askew = std::acos(std::min(-known.camera_to_body(2, 2), 1.0)); askew > 45 * degree) {
            throw std::runtime_error{
                fmt::format("{} looks {:.0f} degrees from straight down; check 'camera' and 'imu_rpy_deg'",
                            entry.origin, askew / degree)};
        }
    }

    void process() override {
        if (depth) known.gauge.add(to_seconds(depth.time()) - time_shift, depth->depth);
        if (!image) return;
        const cv::Mat pixels = as_mat(*image);
        if (!view) {
            if (!lens) lens.emplace(pixels.size(), (*view_width > 0 ? *view_width : guessed_view_width) * degree);
            view.emplace(*lens, lens->pinhole(pixels.size(), *width));
            odometry.emplace(*view, !calibration->empty());
        }
        const double time = to_seconds(image.time());
        const std::vector<Station>& stations = odometry->stations();
        if (!stations.empty() && time <= stations.back().time) return;
        const auto axes = sensed_axes();
        odometry->add(time, view->grey(pixels), axes, echo());
        frames_with_attitude += axes ? 1 : 0;
        tiles.offer(stations.size() - 1, stations.back(), *view, pixels);
    }

    void stop() override {
        if (!odometry || odometry->stations().empty()) return;
        auto [cameras, track, scale_error] = place(*odometry, known);
        track.assumptions = assumptions();
        track.mosaic = tiles.lay(*view, cameras);
        metric("frames", static_cast<double>(cameras.size()));
        metric("lost_frames", static_cast<double>(std::ranges::count(cameras, false, &Station::tracked)));
        if (track.in_metres) {
            metric("tracked_distance_m", track.tracked_distance);
            metric("guessed_distance_m", track.guessed_distance);
            metric("scale_error", scale_error);
        }
        note(std::string{track.scale.view()});
        trajectory.send(track);
        std::string name = node_path();
        std::ranges::replace(name, '/', '-');
        write_track_files(track, run_folder(), name);
    }

private:
    /// The IMU's last attitude, carried on to the image's time by its rates. Nothing if it has none, as many have not,
    /// or if it would have the camera looking anywhere but down.
    std::optional<Eigen::Matrix3d> sensed_axes() const {
        if (!imu || image.time() - imu.time() > 300ms || imu->orientation_covariance[0] < 0) return {};
        const auto& [x, y, z, w] = imu->orientation;
        const Eigen::Quaterniond attitude{w, x, y, z};
        const auto& [roll, pitch, yaw] = imu->angular_velocity;
        const double half = (to_seconds(image.time() - imu.time()) + time_shift) / 2;
        const Eigen::Quaterniond since{1, roll * half, pitch * half, yaw * half};
        Eigen::Matrix3d axes = (attitude * since).normalized() * known.camera_to_body.linear();
        if (std::abs(attitude.norm() - 1) < 0.1 && axes(2, 2) < -0.4) return axes;
        return {};
    }

    std::optional<Echo> echo() const {
        if (!altitude || image.time() - altitude.time() > 250ms) return {};
        const Range& ping = *altitude;
        const bool is_heard = ping.range > std::max(ping.min_range, 0.0F) &&
                              ping.range < (ping.max_range > 0 ? ping.max_range : INFINITY);
        if (!is_heard || !std::isfinite(ping.field_of_view)) return {};
        const Eigen::Isometry3d to_camera = known.camera_to_body.inverse();
        return Echo{ping.range, ping.field_of_view, to_camera * Eigen::Vector3d{altimeter->data()},
                    -to_camera.linear().col(2)};
    }

    std::vector<Text> assumptions() const {
        std::vector<Text> all;
        if (calibration->empty()) {
            all.emplace_back(
                fmt::format("With no calibration, the lens is taken to have no distortion and {} {:g}° across.",
                            known.knows_lens ? "a view" : "a guessed view of",
                            known.knows_lens ? *view_width : guessed_view_width));
        }
        if (!knows_mounting)
            all.emplace_back("The camera is taken to look straight down, with the nose at the top of the picture.");
        const std::size_t frames = odometry->stations().size();
        if (frames_with_attitude == 0) {
            all.emplace_back(
                "With no usable attitude, the vehicle and the floor are taken to be about level, and the heading is "
                "from the images alone: it starts along x, and drifts.");
        } else if (frames_with_attitude < frames * 9 / 10) {
            all.emplace_back(fmt::format("Only {} of {} frames had a usable attitude.", frames_with_attitude, frames));
        }
        return all;
    }
};
WRASSE_NODE(TrajectoryNode, "survey.trajectory",
            "Finds a dive's track and a mosaic from its downward camera, and writes a TUM file");

}  // namespace wrasse::survey
