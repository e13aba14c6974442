#pragma once

#include "vision/view.hpp"

#include <vector>

namespace wrasse::survey {

/// Two calibrated cameras side by side.
struct StereoPair {
    Lens left;
    Lens right;
    Eigen::Isometry3d right_to_left;
};

/// Throws std::runtime_error unless the file holds those two cameras, side by side and that way round.
StereoPair read_stereo_pair(const std::filesystem::path& file, const std::string& left, const std::string& right);

class StereoRig {
public:
    /// For images of `size`, which it shrinks to `widest`.
    StereoRig(const StereoPair& pair, cv::Size size, int widest);

    /// Points on the solid things that both see, in the left camera's optical axes. Drifting particles are left out.
    std::vector<Eigen::Vector3d> triangulate(const cv::Mat& left, const cv::Mat& right) const;

private:
    double baseline_;
    Eigen::Matrix3d to_left_;  ///< From the rectified axes, whose x runs along the baseline
    View left_;
    View right_;
};

}  // namespace wrasse::survey
