#include "instruments.hpp"

#include <cmath>
#include <numbers>

namespace wrasse::sim {
namespace {

using Eigen::Vector3d;

constexpr double degree = std::numbers::pi / 180;

/// Standard deviations on each axis.
struct Errors {
    Vector3d white;
    Vector3d bias;

    Vector3d of(const Vector3d& unit_white, const Vector3d& unit_bias) const {
        return white.cwiseProduct(unit_white) + bias.cwiseProduct(unit_bias);
    }
    std::array<double, 9> covariance(double noise) const {
        const Vector3d variance = noise * noise * (white.cwiseAbs2() + bias.cwiseAbs2());
        return {variance.x(), 0, 0, 0, variance.y(), 0, 0, 0, variance.z()};
    }
};

const Errors attitude{Vector3d::Constant(0.1 * degree), Vector3d{0.25, 0.25, 1} * degree};
const Errors gyro{Vector3d::Constant(0.005), Vector3d::Constant(0.002)};
const Errors accelerometer{Vector3d::Constant(0.02), Vector3d::Constant(0.02)};
constexpr double bias_time = 60;
constexpr double depth_noise = 0.01;

Vector3 plain(const Vector3d& vector) { return {vector.x(), vector.y(), vector.z()}; }
Quaternion plain(const Eigen::Quaterniond& turn) { return {turn.x(), turn.y(), turn.z(), turn.w()}; }

}  // namespace

Instruments::Instruments(double noise, std::uint64_t seed)
    : noise_{noise}, random_{seed}, attitude_bias_{draw()}, gyro_bias_{draw()}, accelerometer_bias_{draw()} {}

Vector3d Instruments::draw() { return Vector3d{normal_(random_), normal_(random_), normal_(random_)}; }

Imu Instruments::read_imu(const Sample& sample, double dt) {
    const double kept = std::exp(-dt / bias_time);
    for (Vector3d* bias : {&attitude_bias_, &gyro_bias_, &accelerometer_bias_}) {
        *bias = kept * *bias + std::sqrt(1 - kept * kept) * draw();
    }
    const Vector3d half_error = noise_ * attitude.of(draw(), attitude_bias_) / 2;
    const Eigen::Quaterniond error{1, half_error.x(), half_error.y(), half_error.z()};
    return {
        .header = {.frame_id = "base_link"},
        .orientation = plain((error * sample.motion.attitude).normalized()),
        .orientation_covariance = attitude.covariance(noise_),
        .angular_velocity = plain(sample.motion.rates + noise_ * gyro.of(draw(), gyro_bias_)),
        .angular_velocity_covariance = gyro.covariance(noise_),
        .linear_acceleration = plain(sample.specific_force + noise_ * accelerometer.of(draw(), accelerometer_bias_)),
        .linear_acceleration_covariance = accelerometer.covariance(noise_)};
}

Depth Instruments::read_depth(const Sample& sample) {
    return {-sample.motion.position.z() + noise_ * depth_noise * normal_(random_)};
}

Odometry odometry_of(const Motion& motion) {
    const Point position{motion.position.x(), motion.position.y(), motion.position.z()};
    return {.header = {.frame_id = "world"},
            .child_frame_id = "base_link",
            .pose = {.pose = {position, plain(motion.attitude)}},
            .twist = {.twist = {plain(motion.velocity), plain(motion.rates)}}};
}

}  // namespace wrasse::sim
