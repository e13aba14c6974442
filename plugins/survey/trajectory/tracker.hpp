#pragma once

#include "trajectory/bundle.hpp"
#include "vision/patch.hpp"
#include "vision/view.hpp"

namespace wrasse::survey {

/// One frame's detail, at its full size and then at halves.
using Pyramid = std::vector<Detail>;
Pyramid pyramid_of(const cv::Mat1b& grey, const cv::Mat1b& mask);

/// Takes a pixel of a camera at `pose` to the x and y at which its ray meets a level floor at z = `floor`.
cv::Matx33d pixel_to_floor(const Pinhole& pinhole, const CameraPose& pose, double floor);

struct Sighting {
    CameraPose pose;
    std::size_t carried;  ///< Landmarks of known depth, which carry the unit of length on to this frame
};

/// Follows the floor for as long as it stays in sight.
///
/// Each frame is matched with the last keyframe and not with the frame before. Caustics slide over the floor: between
/// close frames they pull every match their way, but over a second they have changed and are only noise.
class Tracker {
public:
    /// The first frame is at `first`, over a floor at about z = `floor`.
    Tracker(const Pinhole& pinhole, Pyramid image, const Keyframe& first, double floor);

    /// The frame's pose, from a guess at it. Nothing, and no change here, if the frame cannot be placed.
    std::optional<Sighting> follow(const Pyramid& image, const Keyframe& guess);

    const Bundle& bundle() const { return bundle_; }
    /// The median z of the landmarks in view.
    double floor() const { return floor_; }

private:
    struct Trial {
        Bundle bundle;  ///< With the frame as its last keyframe
        std::size_t sought = 0;
        std::size_t found = 0;
        std::size_t carried = 0;

        const CameraPose& pose() const { return bundle.keyframes.back().pose; }
    };

    Trial attempt(const Pyramid& image, const Keyframe& guess) const;
    std::optional<Keyframe> search(const Pyramid& image, Keyframe guess) const;
    void keep_pace(Trial& trial, const CameraPose& guess) const;
    double shift_between(const CameraPose& a, const CameraPose& b) const;
    void choose_landmarks();

    Pinhole pinhole_;
    Pyramid key_image_;
    Bundle bundle_;
    double floor_;
    std::size_t first_found_ = 0;  ///< In the frame after the last keyframe
};

}  // namespace wrasse::survey
