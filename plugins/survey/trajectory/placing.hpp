#pragma once

#include "trajectory/odometry.hpp"

#include <wrasse/messages/survey.hpp>

namespace wrasse::survey {

/// A pressure gauge's depths through a dive.
class Gauge {
public:
    void add(double time, double depth);
    /// NaN unless there are readings within two seconds on both sides, or within a fifth of one on either.
    double depth_at(double time) const;

private:
    struct Reading {
        double time;
        double depth;
    };
    std::vector<Reading> readings_;
};

/// What is known apart from the images.
struct Knowledge {
    Eigen::Isometry3d camera_to_body;
    bool knows_lens = false;
    double altitude = 0;     ///< Metres, if it was held
    double floor_depth = 0;  ///< Metres, if the floor is level
    Gauge gauge{};
};

/// The odometry at its true size, as far as anything tells it.
struct Placing {
    std::vector<Station> cameras;
    Trajectory trajectory;   ///< With no assumptions or mosaic yet
    double scale_error = 0;  ///< As a share, if it is in metres
};

Placing place(const FloorOdometry& odometry, const Knowledge& known);

}  // namespace wrasse::survey
