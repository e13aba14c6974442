/// What a survey measures from images (Manderson et al., IROS 2018, section VII). Coral cover is in cover.hpp.
#pragma once

#include <wrasse/messages/geometry.hpp>
#include <wrasse/messages/image.hpp>

#include <limits>

namespace wrasse {

/// Seen from the left camera of a pair. Bearings are radians to the left of its axis, and mean nothing without points.
struct Obstacles {
    double nearest = std::numeric_limits<double>::infinity();  ///< Metres; infinite when nothing was seen
    double nearest_bearing = 0;
    double mean_bearing = 0;  ///< Of all the points, each weighted by its inverse distance
    Array<Point> points{};    ///< x along the camera's axis, y to the left and z up
};
WRASSE_MESSAGE(Obstacles, "wrasse_msgs/Obstacles", "The solid things in one stereo pair", nearest, nearest_bearing,
               mean_bearing, points);

/// Where the body was at one frame.
struct Fix {
    double time = 0;       ///< Seconds
    Pose pose{};           ///< x = y = 0 at the start. With a gauge, z = 0 is the surface
    double altitude = 0;   ///< Of the camera, over the middle of the relief in its view
    bool tracked = false;  ///< If not, the place is a guess from the last known speed
};
WRASSE_MESSAGE(Fix, "wrasse_msgs/Fix", "One pose of a trajectory", time, pose, altitude, tracked);

/// The floor from above, with the world's x to the right and y up.
struct Mosaic {
    Image image{};          ///< Empty if no frame was tracked
    Point corner{};         ///< The top left one
    double pixel_side = 0;  ///< In the trajectory's unit
};
WRASSE_MESSAGE(Mosaic, "wrasse_msgs/Mosaic", "Frames laid on the sea floor", image, corner, pixel_side);

struct Trajectory {
    Array<Fix> fixes{};
    bool in_metres = false;     ///< If not, nothing gave a scale, and the unit is the camera's altitude
    Text scale{};               ///< Its source, as a sentence
    Array<Text> assumptions{};  ///< Each a sentence
    double tracked_distance = 0;
    double guessed_distance = 0;
    Mosaic mosaic{};
};
WRASSE_MESSAGE(Trajectory, "wrasse_msgs/Trajectory", "A whole dive's track, from its downward camera", fixes, in_metres,
               scale, assumptions, tracked_distance, guessed_distance, mosaic);

struct DiveStream {
    Text name{};    ///< left, right, down, imu, depth, altitude, manoeuvre or truth
    Text source{};  ///< Its topic or file
};
WRASSE_MESSAGE(DiveStream, "wrasse_msgs/Stream", "Where one of a dive's streams was found", name, source);

struct Contents {
    Text name{};  ///< Of the recording
    bool simulated = false;
    Array<DiveStream> streams{};
};
WRASSE_MESSAGE(Contents, "wrasse_msgs/Contents", "What a recorded dive holds", name, simulated, streams);

}  // namespace wrasse
