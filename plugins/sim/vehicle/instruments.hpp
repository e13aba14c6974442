#pragma once

#include "hull.hpp"

#include <wrasse/messages/sensors.hpp>

#include <random>

namespace wrasse::sim {

/// What perfect instruments would read.
struct Sample {
    Motion motion;
    Eigen::Vector3d specific_force = gravity * Eigen::Vector3d::UnitZ();
};

/// An attitude and heading reference of MEMS grade, and a pressure gauge.
class Instruments {
public:
    /// `noise` scales every error.
    Instruments(double noise, std::uint64_t seed);

    /// `dt` is the time since the last reading.
    Imu read_imu(const Sample& sample, double dt);
    Depth read_depth(const Sample& sample);

private:
    Eigen::Vector3d draw();

    double noise_;
    std::mt19937_64 random_;
    std::normal_distribution<double> normal_;
    // Of unit variance. Each wanders as a first-order Gauss-Markov process.
    Eigen::Vector3d attitude_bias_, gyro_bias_, accelerometer_bias_;
};

Odometry odometry_of(const Motion& motion);

}  // namespace wrasse::sim
