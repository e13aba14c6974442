#pragma once

#include <wrasse/messages/geometry.hpp>

namespace wrasse {

struct Measure {
    Text name{};  ///< As in metrics.json, such as "distance_m"
    double value = 0;
};
WRASSE_MESSAGE(Measure, "wrasse_msgs/Measure", "A named figure", name, value);

/// Places are in the world's frame.
struct Score {
    Array<Measure> measures{};
    Array<Point> contacts{};  ///< Where each began
    Array<Point> hovered{};   ///< The rare objects that the vehicle hovered over
    Array<Point> missed{};    ///< Those that it passed without hovering
};
WRASSE_MESSAGE(Score, "wrasse_msgs/Score", "A whole dive, judged from ground truth", measures, contacts, hovered,
               missed);

}  // namespace wrasse
