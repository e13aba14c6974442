#include "support/files.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/survey.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace wrasse::survey {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Image image_of(const cv::Mat& pixels) {
    const cv::Mat packed = pixels.clone();
    return as_image(std::vector<std::uint8_t>(packed.datastart, packed.dataend), packed.size(), packed.channels());
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

struct Shot {
    Image left, right, depth;
};

/// From the simulator, along a line over the reef.
std::vector<Shot> shoot(int count, double depth, int width, double turbidity, double particles) {
    std::vector<Shot> shots(count);
    for (const std::string mount : {"left", "right"}) {
        Harness camera{"sim.camera", 41};
        camera.set("mount", mount)
            .set("width", std::int64_t{width})
            .set("turbidity", turbidity)
            .set("particles", particles);
        for (int i = 0; i < count; ++i) {
            camera.feed("truth", Odometry{.pose = {{{0.3 * i - 2, 0.1 * i, -depth}}}}, i * 1s);
            (mount == "left" ? shots[i].left : shots[i].right) = camera.last<Image>("image");
            if (mount == "left") shots[i].depth = camera.last<Image>("depth");
        }
    }
    return shots;
}

/// Where the simulator's picture shows a ray.
cv::Vec2f simulated_pixel(const cv::Vec3d& ray, const Image& image) {
    return cv::Vec2d{image.width * (0.5 + 0.36998 * ray[0] / ray[2]) - 0.5,
                     image.height * (0.5 + 0.49135 * ray[1] / ray[2]) - 0.5};
}

double true_distance(const cv::Vec3d& ray, const Image& depth) {
    const cv::Vec2i at = simulated_pixel(ray, depth);
    const std::size_t index =
        std::clamp<int>(at[1], 0, depth.height - 1) * depth.width + std::clamp<int>(at[0], 0, depth.width - 1);
    return reinterpret_cast<const float*>(depth.data.data())[index] * cv::norm(ray) / ray[2];
}

/// A lens written from Kalibr's equations, with no help from the code under test or from OpenCV's calibration.
struct Optics {
    std::string model;
    std::array<double, 4> k;
    std::array<double, 4> intrinsics;
    cv::Size size{320, 240};

    cv::Vec2d distort(const cv::Vec2d& at) const {
        const double x = at[0], y = at[1], r2 = at.dot(at);
        if (model == "radtan") {
            return at * (1 + k[0] * r2 + k[1] * r2 * r2) +
                   cv::Vec2d{2 * k[2] * x * y + k[3] * (r2 + 2 * x * x), k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y};
        }
        const double r = std::sqrt(r2) + 1e-12, angle = std::atan(r), a2 = angle * angle;
        return at * (angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))) / r);
    }

    bool sees(const cv::Vec3d& point) const {
        const cv::Vec2d at = distort({point[0] / point[2], point[1] / point[2]});
        return cv::Rect2d{{}, size}.contains(
            {at[0] * intrinsics[0] + intrinsics[2], at[1] * intrinsics[1] + intrinsics[3]});
    }

    cv::Mat3d rays() const {
        cv::Mat3d all(size);
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const cv::Vec2d wanted{(x - intrinsics[2]) / intrinsics[0], (y - intrinsics[3]) / intrinsics[1]};
                cv::Vec2d at = wanted;
                for (int step = 0; step < 20; ++step) at += wanted - distort(at);
                all(y, x) = {at[0], at[1], 1};
            }
        }
        return all;
    }

    /// As if calibrated at twice the size.
    std::string yaml() const {
        return fmt::format(
            "  camera_model: pinhole\n  distortion_model: {}\n  distortion_coeffs: [{}]\n  intrinsics: [{}, {}, {}, "
            "{}]\n  resolution: [640, 480]\n",
            model, fmt::join(k, ", "), 2 * intrinsics[0], 2 * intrinsics[1], 2 * intrinsics[2] + 0.5,
            2 * intrinsics[3] + 0.5);
    }
};

Image seen_through(const cv::Mat3d& rays, const Image& image) {
    cv::Mat2f map(rays.size());
    std::transform(rays.begin(), rays.end(), map.begin(),
                   [&](const cv::Vec3d& ray) { return simulated_pixel(ray, image); });
    cv::Mat bent;
    cv::remap(as_mat(image), bent, map, {}, cv::INTER_LINEAR);
    return image_of(bent);
}

std::string chain_of(const Optics& left, const Optics& right, const cv::Matx33d& left_to_right) {
    const cv::Vec3d shift = left_to_right * cv::Vec3d{-0.1, 0, 0};
    std::string yaml = "cam0:\n" + left.yaml() + "cam1:\n" + right.yaml() + "  T_cn_cnm1:\n";
    for (int row = 0; row < 3; ++row)
        yaml += fmt::format("  - [{}, {}]\n", fmt::join(left_to_right.row(row).val, ", "), shift[row]);
    return yaml + "  - [0, 0, 0, 1]\n";
}

struct Ranger {
    testing::TemporaryFolder folder;
    Harness node{"survey.range"};

    explicit Ranger(const std::string& yaml = testing::read_file(testing::source_folder() /
                                                                 "graphs/models/camchain-sim.yaml")) {
        testing::write_file(folder / "camchain.yaml", yaml);
        node.set("calibration", (folder / "camchain.yaml").string());
    }
    Obstacles operator()(const Image& left, const Image& right) {
        return node.put("left", left).put("right", right).process().last<Obstacles>("obstacles");
    }
};

TEST(StereoRange, IsTrueThroughEitherDistortionOnACrookedRigInMurkyWater) {
    const std::vector<Shot> shots = shoot(15, 4.0, 400, 4, 100);
    const auto turn = [](int a, int b, double angle) {
        cv::Matx33d matrix = cv::Matx33d::eye();
        matrix(a, a) = matrix(b, b) = std::cos(angle);
        matrix(a, b) = -(matrix(b, a) = std::sin(angle));
        return matrix;
    };
    const cv::Matx33d crooked = turn(0, 1, 0.02) * turn(1, 2, -0.025) * turn(2, 0, 0.04);
    const std::array<std::pair<Optics, Optics>, 2> rigs{{
        {{"radtan", {-0.25, 0.06, 0.004, -0.003}, {180, 182, 164, 116}},
         {"radtan", {-0.23, 0.055, -0.002, 0.003}, {184, 183, 155, 123}}},
        {{"equidistant", {-0.061, -0.004, 0.027, -0.01}, {195, 196, 153, 124}},
         {"equidistant", {-0.05, 0.01, 0.01, -0.005}, {199, 198, 163, 117}}},
    }};
    for (const auto& [left, right] : rigs) {
        SCOPED_TRACE(left.model);
        const cv::Mat3d left_rays = left.rays();
        cv::Mat3d right_rays;
        cv::transform(right.rays(), right_rays, crooked.t());
        Ranger ranger{chain_of(left, right, crooked)};
        std::vector<double> nearest_errors, point_errors;
        for (const Shot& shot : shots) {
            const Obstacles seen = ranger(seen_through(left_rays, shot.left), seen_through(right_rays, shot.right));
            double nearest = HUGE_VAL;
            for (const cv::Vec3d& ray : left_rays) {
                const double distance = true_distance(ray, shot.depth);
                if (distance < nearest && right.sees(crooked * (distance * cv::normalize(ray) - cv::Vec3d{0.1, 0, 0})))
                    nearest = distance;
            }
            nearest_errors.push_back(std::abs(seen.nearest / nearest - 1));
            for (const auto& [x, y, z] : seen.points)
                point_errors.push_back(std::abs(std::hypot(x, y, z) / true_distance({-y, -z, x}, shot.depth) - 1));
        }
        EXPECT_LT(median(nearest_errors), 0.05);
        EXPECT_LT(median(point_errors), 0.05);
        fmt::print("{}: median error of the nearest {:.1f}%, and of all points {:.1f}%\n", left.model,
                   100 * median(nearest_errors), 100 * median(point_errors));
    }
}

TEST(StereoRange, TakesNeitherParticlesNorTheSurfaceForAnObstacle) {
    Ranger ranger;
    ranger.node.put("imu", Imu{}).put("depth", Depth{0.5});
    for (const Shot& shot : shoot(4, 0.5, 320, 4, 300)) EXPECT_GT(ranger(shot.left, shot.right).nearest, 3);
}

/// A wall 1 m away that fills the left of the view.
std::pair<Image, Image> wall_to_the_left() {
    cv::Mat1b wide(240, 332, std::uint8_t{90});
    cv::RNG{1}.fill(wide.colRange(0, 100), cv::RNG::UNIFORM, 0, 255);
    return {image_of(wide.colRange(0, 320)), image_of(wide.colRange(12, 332))};
}

TEST(StereoRange, GivesAPositiveBearingToTheLeft) {
    const auto [left, right] = wall_to_the_left();
    const Obstacles seen = Ranger{}(left, right);
    const double edge = std::atan(60 / 118.4);
    EXPECT_NEAR(seen.nearest_bearing, edge, 0.06);
    EXPECT_NEAR(seen.nearest, 118.4 * 0.1 / 12 / std::cos(edge), 0.04);
    EXPECT_GT(seen.mean_bearing, edge);
}

TEST(StereoRange, SeesNothingAndSaysWhyWhenTheCamerasAreSwapped) {
    const auto [left, right] = wall_to_the_left();
    Ranger ranger;
    EXPECT_EQ(ranger(right, left).nearest, HUGE_VAL);
    EXPECT_THAT(ranger.node.stop().warnings(), ::testing::ElementsAre(HasSubstr("swapped")));
    EXPECT_FALSE(ranger.node.metrics().contains("nearest_obstacle_mean_m"));
}

TEST(StereoRange, NamesWhatIsWrongWithACalibration) {
    const Optics lens{"radtan", {}, {180, 180, 160, 120}};
    const std::string sound = chain_of(lens, lens, cv::Matx33d::eye());
    const auto with = [&](std::string_view from, std::string_view to) {
        return std::string{sound}.replace(sound.find(from), from.size(), to);
    };
    const Image blank = image_of(cv::Mat1b::zeros(240, 320));
    for (const auto& faulty : std::vector<std::pair<std::string, std::string>>{
             {with("pinhole", "omni"), "model is 'omni'"},
             {with("radtan", "fov"), "pinhole-radtan or pinhole-equi"},
             {with("[640, 480]", "[640, 360]"), "has 640 x 360 pixels, but an image has 320 x 240"},
             {with("[640, 480]", "[640]"), "'resolution' must be"},
             {with("[360,", "[0,"), "'intrinsics' must be"},
             {with("[0, 0, 0, 0]", "[0, 0, 0, 0, 0]"), "four numbers"},
             {with("T_cn_cnm1", "other"), "calibrate the two together"},
             {with("-0.1", "0.1"), "is -0.100 m right"},
             {with("-0.1", "-100"), "5 mm to 5 m"},
         }) {
        EXPECT_THAT([&] { Ranger{faulty.first}(blank, blank); },
                    ThrowsMessage<std::runtime_error>(HasSubstr(faulty.second)));
    }
}

}  // namespace
}  // namespace wrasse::survey
