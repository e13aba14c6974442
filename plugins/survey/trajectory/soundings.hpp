#pragma once

#include "trajectory/bundle.hpp"
#include "vision/view.hpp"

namespace wrasse::survey {

/// Of an echo sounder, in optical axes.
struct Echo {
    double range = 0;        ///< Metres
    double beam = 0;         ///< Radians across
    Eigen::Vector3d from{};  ///< The sounder's place, in metres
    Eigen::Vector3d towards = Eigen::Vector3d::UnitZ();
};

/// The metres in the odometry's unit at one frame.
struct ScaleClue {
    std::size_t frame = 0;
    double metres = 0;
    double error = 0;       ///< The standard deviation of its logarithm
    bool errs_low = false;  ///< Whether its gross errors are on that side
};

/// Finds each echo's source in the images.
///
/// An echo comes from the nearest thing in the beam, such as a branch's tip, which scattered landmarks miss. So each
/// two keyframes are matched as a stereo pair, for the shape of the floor under the track.
class Soundings {
public:
    explicit Soundings(const View& view) : pinhole_{view.pinhole()}, mask_{view.mask()} {}

    /// `grey` and `echo` belong to the last of `keyframes`, which is `altitude` above the floor.
    void add(const std::deque<Keyframe>& keyframes, const cv::Mat1b& grey, double altitude, const Echo& echo);

    std::vector<ScaleClue> clues() const;

private:
    struct Sounding {
        Keyframe keyframe;
        Echo echo;
        double altitude;
        std::vector<Eigen::Vector3d> relief;
    };

    std::vector<Eigen::Vector3d> relief_between(const CameraPose& left, const cv::Mat1b& left_grey,
                                                const CameraPose& right, const cv::Mat1b& right_grey,
                                                const Eigen::Vector3d& towards) const;
    std::optional<ScaleClue> clue_from(const Sounding& sounding) const;

    Pinhole pinhole_;
    cv::Mat1b mask_;
    cv::Mat1b last_grey_;
    std::deque<Sounding> recent_;  ///< A sounder ahead of the camera hears the floor before the camera sees it
    std::vector<ScaleClue> settled_;
};

}  // namespace wrasse::survey
