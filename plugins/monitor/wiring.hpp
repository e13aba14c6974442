#pragma once

#include "message.hpp"

#include <filesystem>
#include <map>
#include <vector>

namespace wrasse::monitor {

/// What a graph has to show, judged by its message types and edges alone. Outputs are named PATH.OUTPUT.
struct Wiring {
    struct Camera {
        /// The outputs that describe its images; empty for none.
        std::string topics;
        std::string steering;
        /// It only feeds other images, as a camera does before a resize, so it is not worth showing unasked.
        bool is_upstream = false;
    };
    struct Summary {
        std::string camera;            ///< Empty if no image leads to it
        std::filesystem::path folder;  ///< Where a report saves its pictures, within the run's folder
    };

    Wiring() = default;
    /// From the "nodes" of a run's status.
    explicit Wiring(const Json& nodes);

    std::map<std::string, Camera> cameras;
    std::map<std::string, Summary> summaries;
    std::vector<std::string> readings;  ///< The small messages: for plots, summaries and vitals
};

}  // namespace wrasse::monitor
