#pragma once

#include "common/kalibr.hpp"

#include <opencv2/core/mat.hpp>

namespace wrasse::survey {

using common::degree;
using common::KalibrCamera;

/// A pinhole with no distortion. A ray is a direction in optical axes whose z is 1.
struct Pinhole {
    cv::Size size;
    Eigen::Vector2d focal;
    Eigen::Vector2d centre;  ///< The middle of the first pixel is (0, 0)

    Eigen::Vector3d ray(cv::Point2f pixel) const {
        return {(pixel.x - centre.x()) / focal.x(), (pixel.y - centre.y()) / focal.y(), 1};
    }
    cv::Point2f pixel(const Eigen::Vector3d& point) const {
        return {static_cast<float>(focal.x() * point.x() / point.z() + centre.x()),
                static_cast<float>(focal.y() * point.y() / point.z() + centre.y())};
    }
    cv::Matx33d matrix() const { return {focal.x(), 0, centre.x(), 0, focal.y(), centre.y(), 0, 0, 1}; }
    /// The same view in another number of pixels.
    Pinhole resized(cv::Size other) const;
};

inline cv::Matx33d as_matx(const Eigen::Matrix3d& matrix) { return cv::Matx33d{matrix.data()}.t(); }

/// The optical axes of a stereo pair whose rows line up: x along the baseline, and z as near to `view` as can be.
Eigen::Matrix3d rectified_axes(const Eigen::Vector3d& baseline, const Eigen::Vector3d& view);

/// A real camera's optics.
class Lens {
public:
    /// Throws std::runtime_error unless it is a pinhole with radial-tangential, equidistant or no distortion.
    explicit Lens(const KalibrCamera& camera);
    /// With no distortion, and `view_width` radians across.
    Lens(cv::Size size, double view_width);

    /// The undistorted view, at most `widest` pixels wide and 120 degrees across, of this lens's images of `size`.
    Pinhole pinhole(cv::Size size, int widest) const;

private:
    friend class View;

    /// Throws unless images of `size` can be the calibrated ones, scaled.
    void check_shape(cv::Size size) const;

    std::string origin_;
    Pinhole intrinsics_;
    cv::Vec4d distortion_;
    bool is_equidistant_ = false;
};

/// Turns a lens's images into those of a pinhole at the same place.
class View {
public:
    /// `to_lens` turns the pinhole's axes into the lens's.
    View(Lens lens, const Pinhole& pinhole, const Eigen::Matrix3d& to_lens = Eigen::Matrix3d::Identity());

    /// Of a grey or BGR image. Throws std::runtime_error if its shape is not that of the calibration.
    cv::Mat operator()(const cv::Mat& image) const;
    cv::Mat1b grey(const cv::Mat& image) const;

    const Pinhole& pinhole() const { return pinhole_; }
    /// 255 where the lens sees.
    const cv::Mat1b& mask() const { return mask_; }

private:
    Lens lens_;
    Pinhole pinhole_;
    cv::Mat2f map_;
    cv::Mat1b mask_;
};

}  // namespace wrasse::survey
