/// Which way to turn, as seven classes for each axis (Manderson et al., IROS 2018). A class runs from -3 to +3 and is
/// relative to the camera's axis: positive yaw is to the left, and positive pitch is nose up.
#pragma once

#include <wrasse/message.hpp>

namespace wrasse {

inline constexpr int steering_classes = 7;
/// The index of class 0, straight ahead: class c is at index c + straight_ahead.
inline constexpr int straight_ahead = 3;

/// An uncertainty is the entropy of the probabilities beside it, over ln 7: 0 is sure, and 1 is no idea. A disagreement
/// is the part of it that comes from the samples' differing (their mutual information, over ln 7); 0 for one sample.
struct Steering {
    std::array<float, steering_classes> yaw{};    ///< Probabilities, from hard right to hard left
    std::array<float, steering_classes> pitch{};  ///< From steeply down to steeply up
    float yaw_uncertainty = 0;
    float pitch_uncertainty = 0;
    float yaw_disagreement = 0;
    float pitch_disagreement = 0;
};
WRASSE_MESSAGE(Steering, "wrasse_msgs/Steering", "The probability of each class of turn in yaw and in pitch", yaw,
               pitch, yaw_uncertainty, pitch_uncertainty, yaw_disagreement, pitch_disagreement);

/// The classes to act on.
struct Manoeuvre {
    std::int8_t yaw = 0;
    float pitch = 0;  ///< May lie between two classes
    double pace = 0;  ///< The share of the wanted speed to swim at. 0 stops the vehicle, and the classes mean nothing
};
WRASSE_MESSAGE(Manoeuvre, "wrasse_msgs/Manoeuvre", "One class of turn in yaw and one in pitch", yaw, pitch, pace);

}  // namespace wrasse
