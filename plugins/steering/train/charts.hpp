/// The pictures of the training report, as SVG and HTML. Their texts are the program's own, and are not escaped.
#pragma once

#include "train/scores.hpp"

namespace wrasse::steering {

struct Trace {
    std::string name;
    std::string colour;
    std::vector<std::array<double, 2>> points{};
    bool dashed = false;
};

struct Axis {
    std::string name;
    std::optional<double> end{};  ///< It runs from 0 to here, or else to a round number beyond the points
};

/// Points that are not finite are left out.
std::string line_chart(std::string_view title, const Axis& x, const Axis& y, std::vector<Trace> traces);

/// `low` and `high` say what the classes -3 and 3 mean.
std::string confusion_table(std::string_view title, const HeadScore& score, std::string_view low,
                            std::string_view high);

}  // namespace wrasse::steering
