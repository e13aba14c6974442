#pragma once

#include "hull.hpp"

#include <numbers>

namespace wrasse::sim {

/// One flipper's part of a FlipperCommand.
struct Stroke {
    double offset = 0;
    double amplitude = 0;
    double frequency = 0;
    double phase = 0;
};

/// A flexible blade on a motor that turns about the body's y axis.
class Flipper {
public:
    static constexpr double max_amplitude = std::numbers::pi / 6;
    static constexpr double max_frequency = 3;
    static constexpr double max_offset_rate = 4 * std::numbers::pi;
    static constexpr double max_amplitude_rate = 3;

    struct Blade {
        Eigen::Vector3d shoulder = Eigen::Vector3d::Zero();
        /// Mean newtons for each radian of amplitude and hertz. Fitted, so that 20 degrees at 2.5 Hz gives 0.45 m/s.
        double thrust = 0.745;
        /// Half the water's density times the blade's area.
        double dynamic_area = 0.5 * 1025 * 0.192 * 0.065;
        /// The share of its own sweep with which the blade meets the water; it bends away from the rest.
        double stiffness = 0.5;
        double misalignment = 0;  ///< Of the motor's zero
    };

    Flipper() = default;
    explicit Flipper(Blade blade) : blade_{std::move(blade)} {}

    /// Follows `wanted` for `dt`, within the motor's limits. Returns the wrench on the body.
    Wrench advance(const Stroke& wanted, const Motion& body, double dt);

    double offset() const { return offset_; }
    double amplitude() const { return amplitude_; }

private:
    Blade blade_;
    double offset_ = 0;
    double amplitude_ = 0;
    double cycle_ = 0;  ///< The integral of frequency, so that a change of frequency does not make the blade jump
};

}  // namespace wrasse::sim
