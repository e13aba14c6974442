#include "range/stereo_rig.hpp"

#include "vision/disparities.hpp"

#include <fmt/format.h>

namespace wrasse::survey {

StereoPair read_stereo_pair(const std::filesystem::path& file, const std::string& left, const std::string& right) {
    const KalibrCamera first = common::read_kalibr_camera(file, left);
    const KalibrCamera second = common::read_kalibr_camera(file, right);
    const auto follows = [](const std::string& later, const std::string& earlier) {
        return earlier.size() == 4 && later == earlier.substr(0, 3) + static_cast<char>(earlier.back() + 1);
    };
    StereoPair pair{Lens{first}, Lens{second}, {}};
    if (follows(right, left) && second.from_previous) {
        pair.right_to_left = second.from_previous->inverse();
    } else if (follows(left, right) && first.from_previous) {
        pair.right_to_left = *first.from_previous;
    } else if (first.to_imu && second.to_imu) {
        pair.right_to_left = first.to_imu->inverse() * *second.to_imu;
    } else {
        throw std::runtime_error{
            fmt::format("{} is not placed against {}; calibrate the two together, so that the later has a T_cn_cnm1",
                        second.origin, left)};
    }
    const Eigen::Vector3d baseline = pair.right_to_left.translation();
    const double turn = Eigen::AngleAxisd{pair.right_to_left.linear()}.angle();
    if (baseline.x() < std::max(0.005, 0.9 * baseline.norm()) || baseline.x() > 5 || turn > 30 * degree) {
        throw std::runtime_error{
            fmt::format("{} must be 5 mm to 5 m to the right of {} and face its way, but is {:.3f} m right, {:.3f} m "
                        "down and {:.3f} m "
                        "ahead, and turned by {:.0f} degrees; check 'camera' and 'right_camera'",
                        second.origin, left, baseline.x(), baseline.y(), baseline.z(), turn / degree)};
    }
    return pair;
}

StereoRig::StereoRig(const StereoPair& pair, cv::Size size, int widest)
    : baseline_{pair.right_to_left.translation().norm()},
      to_left_{rectified_axes(pair.right_to_left.translation(), Eigen::Vector3d::UnitZ())},
      left_{pair.left, pair.left.pinhole(size, widest), to_left_},
      right_{pair.right, left_.pinhole(), pair.right_to_left.linear().transpose() * to_left_} {}

std::vector<Eigen::Vector3d> StereoRig::triangulate(const cv::Mat& left, const cv::Mat& right) const {
    const Pinhole& view = left_.pinhole();
    std::vector<Eigen::Vector3d> points;
    for (const auto& [pixel, disparity] :
         match_rows({left_.grey(left), left_.mask()}, {right_.grey(right), right_.mask()},
                    static_cast<float>(view.centre.y()))) {
        points.emplace_back(to_left_ * view.ray(pixel) * (view.focal.x() * baseline_ / disparity));
    }
    return points;
}

}  // namespace wrasse::survey
