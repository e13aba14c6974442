#pragma once

#include "trajectory/soundings.hpp"
#include "trajectory/tracker.hpp"

namespace wrasse::survey {

/// What the images say of one frame, in a unit of length that drifts.
struct Station {
    double time = 0;
    CameraPose pose{};
    double altitude = 0;
    bool tracked = false;
    double drift = 0;  ///< The variance by which the unit's logarithm may have changed since the frame before
};

/// Visual odometry from a camera that looks down. While the floor is lost, it carries on at the last known speed.
class FloorOdometry {
public:
    /// Where the lens's distortion is unknown it would pass for tilt, so without an IMU the camera is then held level.
    FloorOdometry(const View& view, bool is_calibrated)
        : pinhole_{view.pinhole()}, mask_{view.mask()}, sway_{(is_calibrated ? 3 : 0.1) * degree}, soundings_{view} {}

    /// Times rise. `axes` turns optical axes into the world's.
    void add(double time, const cv::Mat1b& grey, const std::optional<Eigen::Matrix3d>& axes,
             const std::optional<Echo>& echo);

    /// One for each frame. The last few may still move a little.
    const std::vector<Station>& stations() const { return stations_; }
    const Soundings& soundings() const { return soundings_; }

private:
    void turn_to(const Eigen::Matrix3d& axes);
    Keyframe predict(double time, const std::optional<Eigen::Matrix3d>& axes) const;
    bool follow(Tracker& tracker, const Pyramid& image, const Keyframe& guess);

    Pinhole pinhole_;
    cv::Mat1b mask_;
    double sway_;
    Soundings soundings_;
    std::vector<Station> stations_;
    std::optional<Tracker> tracker_;
    std::optional<Tracker> fresh_;  ///< Begun at the last frame, if that was lost
    double tracked_at_ = 0;
    Eigen::Vector3d velocity_ = Eigen::Vector3d::Zero();  ///< In optical axes
    std::optional<Eigen::Matrix3d> last_sensed_;
    bool has_heading_ = false;
};

}  // namespace wrasse::survey
