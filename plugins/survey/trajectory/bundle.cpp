#include "trajectory/bundle.hpp"

#include "common/kalibr.hpp"

#include <Eigen/Cholesky>

#include <algorithm>

namespace wrasse::survey {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

/// A turn about the world's axes, then a shift, for each adjustable keyframe.
constexpr int unknowns = 6 * Bundle::adjustable;
using PoseVector = Eigen::Matrix<double, unknowns, 1>;
using PoseJacobian = Eigen::Matrix<double, 2, 6>;

// Standard deviations.
constexpr double pixel_noise = 0.4;
constexpr double sensed_tilt = 0.4 * common::degree;
constexpr double sensed_heading = 1 * common::degree;

/// Multiplies the offset from keyframe `to` by the inverse depth, which keeps far points finite.
Vector3d scaled_offset(const Landmark& landmark, const CameraPose& from, const CameraPose& to) {
    return from.axes * landmark.rays[0] + landmark.inverse_depth * (from.place - to.place);
}

/// The derivative of `rows` times `arm` by a small turn of the arm.
Eigen::Matrix<double, 2, 3> by_turn(const Eigen::Matrix<double, 2, 3>& rows, const Vector3d& arm) {
    return rows * Matrix3d{{0, arm.z(), -arm.y()}, {-arm.z(), 0, arm.x()}, {arm.y(), -arm.x(), 0}};
}

/// One step of Gauss and Newton, with each landmark's depth eliminated by its Schur complement.
class NormalEquations {
public:
    NormalEquations(Bundle& bundle, double focal, double outlier)
        : bundle_{bundle},
          first_adjustable_{std::min(std::max(bundle.keyframes.size(), Bundle::adjustable + 2) - Bundle::adjustable,
                                     bundle.keyframes.size() - 1)},
          focal_{focal},
          outlier_{outlier} {
        depths_.reserve(bundle.landmarks.size());
        for (const Landmark& landmark : bundle.landmarks) add(landmark);
        for (std::size_t k = first_adjustable_; k < bundle.keyframes.size(); ++k) {
            add_attitude(k);
            if (k >= 2 && bundle.keyframes[k].sensed_axes) add_inertia(k);
        }
    }

    void apply() {
        // A keyframe that nothing constrains stays where it is.
        hessian_.diagonal().array() += 1e-9 * hessian_.diagonal().array() + 1e-9;
        const PoseVector step = hessian_.llt().solve(-gradient_);
        if (!step.allFinite()) return;
        for (std::size_t k = first_adjustable_; k < bundle_.keyframes.size(); ++k) {
            CameraPose& pose = bundle_.keyframes[k].pose;
            const Vector3d half = step.segment<3>(column_of(k)) / 2;
            const auto turned = Eigen::Quaterniond{1, half.x(), half.y(), half.z()} * Eigen::Quaterniond{pose.axes};
            pose = {turned.normalized().matrix(), pose.place + step.segment<3>(column_of(k) + 3)};
        }
        for (std::size_t i = 0; i < depths_.size(); ++i) {
            const auto& [coupling, curvature, slope] = depths_[i];
            Landmark& landmark = bundle_.landmarks[i];
            landmark.inverse_depth = std::clamp(landmark.inverse_depth - (slope + coupling.dot(step)) / curvature,
                                                landmark.expected / 20, landmark.expected * 20);
        }
    }

private:
    struct DepthRow {
        PoseVector coupling = PoseVector::Zero();
        double curvature = 0;
        double slope = 0;
    };

    int column_of(std::size_t keyframe) const {
        return 6 * (static_cast<int>(keyframe) - static_cast<int>(first_adjustable_));
    }

    void add(const Landmark& landmark) {
        // As a share of the inverse depth. Without an IMU, only a level floor tells a tilt from a shift.
        const double relief = bundle_.keyframes.back().sensed_axes ? 1 : 0.1;
        const double weight = std::pow(relief * landmark.expected, -2);
        DepthRow& depth = depths_.emplace_back();
        depth.curvature = weight;
        depth.slope = weight * (landmark.inverse_depth - landmark.expected);
        if (landmark.rays.size() < 2) return;
        for (std::size_t i = 1; i < landmark.rays.size(); ++i) add_ray(landmark, i, depth);
        hessian_.noalias() -= depth.coupling * (depth.coupling / depth.curvature).transpose();
        gradient_ -= depth.coupling * (depth.slope / depth.curvature);
    }

    void add_ray(const Landmark& landmark, std::size_t index, DepthRow& depth) {
        const CameraPose& from = bundle_.keyframes[landmark.first].pose;
        const CameraPose& to = bundle_.keyframes[landmark.first + index].pose;
        const Vector3d offset = scaled_offset(landmark, from, to);
        const Vector3d seen = to.axes.transpose() * offset;
        if (seen.z() < 0.05) return;
        const Eigen::Vector2d at = seen.hnormalized();
        Eigen::Vector2d error = focal_ * (at - landmark.rays[index].head<2>());
        const double weight =
            1 / (pixel_noise * std::sqrt(1 + error.squaredNorm() / (outlier_ * outlier_)));  // Cauchy's
        error *= weight;
        const Eigen::Matrix<double, 2, 3> by_offset = weight * focal_ / seen.z() *
                                                      Eigen::Matrix<double, 2, 3>{{1, 0, -at.x()}, {0, 1, -at.y()}} *
                                                      to.axes.transpose();
        const Eigen::Vector2d by_depth = by_offset * (from.place - to.place);
        depth.curvature += by_depth.squaredNorm();
        depth.slope += by_depth.dot(error);

        std::array<PoseJacobian, 2> by_pose;
        by_pose[0] << by_turn(by_offset, from.axes * landmark.rays[0]), landmark.inverse_depth * by_offset;
        by_pose[1] << -by_turn(by_offset, offset), -landmark.inverse_depth * by_offset;
        const std::array columns{column_of(landmark.first), column_of(landmark.first + index)};
        for (std::size_t a = 0; a < 2; ++a) {
            if (columns[a] < 0) continue;
            gradient_.segment<6>(columns[a]) += by_pose[a].transpose() * error;
            depth.coupling.segment<6>(columns[a]) += by_pose[a].transpose() * by_depth;
            for (std::size_t b = 0; b < 2; ++b) {
                if (columns[b] >= 0)
                    hessian_.block<6, 6>(columns[a], columns[b]) += by_pose[a].transpose() * by_pose[b];
            }
        }
    }

    void add_attitude(std::size_t index) {
        const Keyframe& keyframe = bundle_.keyframes[index];
        Vector3d error = (-Vector3d::UnitZ()).cross(keyframe.pose.axes.col(2));
        Eigen::Array3d weight = Eigen::Array3d{1 / keyframe.sway, 1 / keyframe.sway, 0}.square();
        if (keyframe.sensed_axes) {
            const Eigen::AngleAxisd turn{Matrix3d{keyframe.pose.axes * keyframe.sensed_axes->transpose()}};
            error = turn.angle() * turn.axis();
            weight = Eigen::Array3d{sensed_tilt, sensed_tilt, sensed_heading}.square().inverse();
        }
        weight /= (error.array().abs() * weight.sqrt() / 3).max(1);  // Huber's: a compass can be far out.
        hessian_.diagonal().segment<3>(column_of(index)) += weight.matrix();
        gradient_.segment<3>(column_of(index)) += (weight * error.array()).matrix();
    }

    /// A vehicle's velocity changes slowly. That holds the unit where few landmarks do, as over a head of coral.
    void add_inertia(std::size_t last) {
        constexpr double change = 0.3;  // Of the speed, in a second
        const std::array three{&bundle_.keyframes[last - 2], &bundle_.keyframes[last - 1], &bundle_.keyframes[last]};
        const double before = three[1]->time - three[0]->time;
        const double after = three[2]->time - three[1]->time;
        const Vector3d old_velocity = (three[1]->pose.place - three[0]->pose.place) / before;
        const Vector3d velocity = (three[2]->pose.place - three[1]->pose.place) / after;
        const double spread = change * (before + after) / 2 * (old_velocity.norm() + velocity.norm()) / 2;
        const double variance = spread * spread + (velocity - old_velocity).squaredNorm() / 16;
        if (before + after > 2 || variance == 0) return;
        const std::array slopes{1 / before, -1 / before - 1 / after, 1 / after};
        for (std::size_t a = 0; a < 3; ++a) {
            const int row = column_of(last - 2 + a) + 3;
            if (row < 0) continue;
            gradient_.segment<3>(row) += slopes[a] * (velocity - old_velocity) / variance;
            for (std::size_t b = 0; b < 3; ++b) {
                const int column = column_of(last - 2 + b) + 3;
                if (column >= 0)
                    hessian_.block<3, 3>(row, column).diagonal().array() += slopes[a] * slopes[b] / variance;
            }
        }
    }

    Bundle& bundle_;
    std::size_t first_adjustable_;
    double focal_;
    double outlier_;
    Eigen::Matrix<double, unknowns, unknowns> hessian_ = decltype(hessian_)::Zero();
    PoseVector gradient_ = PoseVector::Zero();
    std::vector<DepthRow> depths_;
};

}  // namespace

Vector3d Bundle::place_of(const Landmark& landmark) const {
    const CameraPose& from = keyframes[landmark.first].pose;
    return from.place + from.axes * landmark.rays[0] / landmark.inverse_depth;
}

double Bundle::error_of(const Landmark& landmark, double focal) const {
    const CameraPose& to = keyframes[landmark.first + landmark.rays.size() - 1].pose;
    const Vector3d seen = to.axes.transpose() * scaled_offset(landmark, keyframes[landmark.first].pose, to);
    return seen.z() > 0 ? focal * (seen / seen.z() - landmark.rays.back()).norm() : HUGE_VAL;
}

void Bundle::adjust(double focal) {
    // The newest pose may start many pixels out, so at first nothing counts as an outlier.
    for (const double outlier : {6.0, 2.0, 1.0, 0.6, 0.6}) NormalEquations{*this, focal, outlier}.apply();
}

void Bundle::forget() {
    constexpr std::size_t most_keyframes = 14;
    const std::size_t count = keyframes.size();
    std::erase_if(landmarks, [&](const Landmark& each) {
        const bool never_found = each.rays.size() == 1 && each.first + 1 < count;
        return never_found || each.first + each.rays.size() + adjustable < count;
    });
    if (count <= most_keyframes) return;
    for (Landmark& landmark : landmarks) {
        if (landmark.first > 0) {
            --landmark.first;
            continue;
        }
        const Vector3d seen = keyframes[1].pose.axes.transpose() * (place_of(landmark) - keyframes[1].pose.place);
        landmark.rays.erase(landmark.rays.begin());
        landmark.expected = landmark.inverse_depth = 1 / std::abs(seen.z());
    }
    keyframes.pop_front();
}

}  // namespace wrasse::survey
