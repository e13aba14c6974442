#include "range/stereo_rig.hpp"

#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/survey.hpp>
#include <wrasse/node.hpp>

namespace wrasse::survey {

struct RangeNode : Node {
    Matched<Image> left{this, "left", "The left camera's images"};
    Matched<Image> right{this, "right", "The right camera's, taken at the same moments"};
    Latest<Imu> imu{this, "imu", forever, "With `depth`, tells the sea's surface from an obstacle", optional};
    Latest<Depth> depth{this, "depth", forever, "The pressure gauge's depth", optional};
    Output<Obstacles> obstacles{this, "obstacles", "What is solid in each pair, and the nearest of it"};

    Param<Path> calibration{this, "calibration", Path{}, "Kalibr's camchain file; without it, nothing is measured"};
    Param<std::string> camera{this, "camera", "cam0", "The left camera's name in that file"};
    Param<std::string> right_camera{this, "right_camera", "cam1", "The right camera's"};
    Param<int> width{this, "width", 320, between(96, 2048),
                     "Wider images are shrunk to this. More pixels see further, and cost more"};

    std::optional<StereoPair> pair;
    std::optional<StereoRig> rig;
    std::size_t pairs = 0;
    std::size_t blind = 0;
    double nearest_sum = 0;

    void start() override {
        if (!calibration->empty()) pair = read_stereo_pair(*calibration, *camera, *right_camera);
    }

    void process() override {
        if (!pair) return;
        if (!rig) rig.emplace(*pair, as_mat(*left).size(), *width);
        std::vector<Point> points;
        Obstacles seen;
        double weights = 0;
        const double half_baseline = pair->right_to_left.translation().x() / 2;
        for (const Eigen::Vector3d& optical : rig->triangulate(as_mat(*left), as_mat(*right))) {
            const Point point{optical.z(), -optical.x(), -optical.y()};
            if (is_surface(point)) continue;
            points.push_back(point);
            const double distance = optical.norm();
            const double bearing = std::atan2(point.y, point.x);
            if (distance < seen.nearest) std::tie(seen.nearest, seen.nearest_bearing) = std::pair{distance, bearing};
            // What both cameras see is even about the point between them, and not about either.
            seen.mean_bearing += std::atan2(point.y + half_baseline, point.x) / distance;
            weights += 1 / distance;
        }
        ++pairs;
        if (points.empty()) {
            ++blind;
        } else {
            seen.mean_bearing /= weights;
            nearest_sum += seen.nearest;
        }
        seen.points = points;
        obstacles.send(seen, left.time());
    }

    void stop() override {
        if (!pair) return;
        metric("pairs", static_cast<double>(pairs));
        metric("pairs_with_nothing", static_cast<double>(blind));
        if (pairs > blind) metric("nearest_obstacle_mean_m", nearest_sum / static_cast<double>(pairs - blind));
        if (blind > pairs / 2) {
            warn(
                "most pairs showed nothing; unless they are of open water, check that left and right are not "
                "swapped, and that the calibration is this rig's, made under water");
        }
    }

private:
    /// Waves match badly, so this is all that lies over half way up. The camera is taken to look along the body.
    bool is_surface(const Point& point) const {
        if (!imu || !depth || observed() - std::min(imu.time(), depth.time()) > 1s) return false;
        const auto& [x, y, z, w] = imu->orientation;
        const double rise = (Eigen::Quaterniond{w, x, y, z} * Eigen::Vector3d{point.x, point.y, point.z}).z();
        return rise > depth->depth / 2;
    }
};
WRASSE_NODE(RangeNode, "survey.range", "Measures the distance and bearing of obstacles from a stereo pair");

}  // namespace wrasse::survey
