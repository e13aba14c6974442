#include "vision/view.hpp"

#include <fmt/format.h>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace wrasse::survey {

Pinhole Pinhole::resized(cv::Size other) const {
    const Eigen::Array2d ratio{1.0 * other.width / size.width, 1.0 * other.height / size.height};
    return {other, focal.array() * ratio, (centre.array() + 0.5) * ratio - 0.5};
}

Eigen::Matrix3d rectified_axes(const Eigen::Vector3d& baseline, const Eigen::Vector3d& view) {
    Eigen::Matrix3d axes;
    axes.col(0) = baseline.normalized();
    axes.col(1) = view.cross(baseline).normalized();
    axes.col(2) = axes.col(0).cross(axes.col(1));
    return axes;
}

Lens::Lens(const KalibrCamera& camera)
    : origin_{camera.origin}, is_equidistant_{camera.distortion_model == "equidistant"} {
    const auto demand = [&](bool holds, const std::string& fault) {
        if (!holds) throw std::runtime_error{fmt::format("{}: {}", origin_, fault)};
    };
    const bool distorts = camera.distortion_model != "none";
    demand(camera.camera_model == "pinhole" && (is_equidistant_ || !distorts || camera.distortion_model == "radtan"),
           fmt::format("the camera's model is '{}' and its distortion '{}'; calibrate it as pinhole-radtan or "
                       "pinhole-equi",
                       camera.camera_model, camera.distortion_model));
    const std::vector<double>& sides = camera.resolution;
    demand(sides.size() == 2 && std::ranges::min(sides) >= 1 && std::ranges::max(sides) <= 65'536,
           "'resolution' must be [width, height] in pixels");
    const std::vector<double>& k = camera.intrinsics;
    demand(k.size() == 4 && std::min(k[0], k[1]) > sides[0] / 100 && k[2] > 0 && k[2] < sides[0] - 1 && k[3] > 0 &&
               k[3] < sides[1] - 1,
           "'intrinsics' must be [fu, fv, pu, pv] in pixels, with the principal point inside the image");
    demand(!distorts || camera.distortion_coeffs.size() == 4, "'distortion_coeffs' must be four numbers");
    intrinsics_ = {{static_cast<int>(sides[0]), static_cast<int>(sides[1])}, {k[0], k[1]}, {k[2], k[3]}};
    if (distorts) distortion_ = cv::Vec4d{camera.distortion_coeffs.data()};
}

Lens::Lens(cv::Size size, double view_width)
    : origin_{"the first image"},
      intrinsics_{size,
                  Eigen::Vector2d::Constant(size.width / 2.0 / std::tan(view_width / 2)),
                  {(size.width - 1) / 2.0, (size.height - 1) / 2.0}} {}

void Lens::check_shape(cv::Size size) const {
    constexpr int least_side = 48;
    if (std::min(size.width, size.height) < least_side || size.width > 4 * size.height ||
        size.height > 4 * size.width) {
        throw std::runtime_error{fmt::format("an image of {} x {} pixels is too small or too narrow to measure from",
                                             size.width, size.height)};
    }
    const cv::Size known = intrinsics_.size;
    if (std::abs(size.width / known.aspectRatio() - size.height) > 1) {
        throw std::runtime_error{fmt::format(
            "{} has {} x {} pixels, but an image has {} x {}. Only images of the same shape can be scaled to fit: "
            "these may be cropped, so calibrate the camera in the mode in which it recorded",
            origin_, known.width, known.height, size.width, size.height)};
    }
}

Pinhole Lens::pinhole(cv::Size size, int widest) const {
    check_shape(size);
    if (size.width > widest) size = {widest, cvRound(widest / size.aspectRatio())};
    const Pinhole lens = intrinsics_.resized(size);
    std::vector<cv::Point2d> edges{{0, lens.centre.y()},
                                   {size.width - 1.0, lens.centre.y()},
                                   {lens.centre.x(), 0},
                                   {lens.centre.x(), size.height - 1.0}};
    if (is_equidistant_) {
        cv::fisheye::undistortPoints(std::vector{edges}, edges, lens.matrix(), distortion_);
    } else {
        cv::undistortPoints(std::vector{edges}, edges, lens.matrix(), distortion_);
    }
    // A fisheye's edge may have no ray in front of the camera, and then comes back on the wrong side.
    const auto bounded = [limit = std::tan(60 * degree)](double x) { return x > 0 && x < limit ? x : limit; };
    const Eigen::Array2d before{bounded(-edges[0].x), bounded(-edges[2].y)};
    const Eigen::Array2d after{bounded(edges[1].x), bounded(edges[3].y)};
    const Eigen::Array2d focal = Eigen::Array2d{size.width - 1, size.height - 1} / (before + after);
    return {size, focal, focal * before};
}

View::View(Lens lens, const Pinhole& pinhole, const Eigen::Matrix3d& to_lens)
    : lens_{std::move(lens)}, pinhole_{pinhole} {
    const cv::Matx33d from_lens = as_matx(to_lens.transpose());
    const cv::Matx33d intrinsics = lens_.intrinsics_.resized(pinhole.size).matrix();
    std::array<cv::Mat, 2> maps;
    if (lens_.is_equidistant_) {
        cv::fisheye::initUndistortRectifyMap(intrinsics, lens_.distortion_, from_lens, pinhole.matrix(), pinhole.size,
                                             CV_32F, maps[0], maps[1]);
    } else {
        cv::initUndistortRectifyMap(intrinsics, lens_.distortion_, from_lens, pinhole.matrix(), pinhole.size, CV_32F,
                                    maps[0], maps[1]);
    }
    cv::merge(maps.data(), maps.size(), map_);
    cv::remap(cv::Mat1b{pinhole.size, 255}, mask_, map_, {}, cv::INTER_NEAREST);
}

cv::Mat View::operator()(const cv::Mat& image) const {
    lens_.check_shape(image.size());
    cv::Mat small;
    cv::Mat straight;
    cv::resize(image, small, pinhole_.size, 0, 0, cv::INTER_AREA);
    cv::remap(small, straight, map_, {}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    return straight;
}

cv::Mat1b View::grey(const cv::Mat& image) const {
    if (image.empty() || image.channels() == 1) return (*this)(image);
    cv::Mat mono;
    cv::cvtColor(image, mono, cv::COLOR_BGR2GRAY);
    return (*this)(mono);
}

}  // namespace wrasse::survey
