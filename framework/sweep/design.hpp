/// A sweep as its file describes it, with nothing yet known of its graphs.
#pragma once

#include "graph/fault.hpp"

#include <wrasse/message.hpp>

#include <filesystem>
#include <optional>

namespace wrasse::sweep {

inline constexpr std::size_t max_runs = 100'000;
/// Variants times inputs: each is checked as a graph, and has its rows on the page.
inline constexpr std::size_t max_conditions = 2'000;

/// One thing that `wrasse run` is told.
struct Change {
    enum class Kind { graph, duration, swap, set };

    Kind kind;
    std::string target;  ///< NODE for a swap, NODE.PARAM for a setting, and otherwise its key in the file
    std::string value;   ///< As it would be typed
    Place place;
    std::filesystem::path folder;  ///< What a relative path is relative to
};

/// A named variant, an input, or one value on an axis of the grid.
struct Choice {
    std::string name;
    std::vector<Change> changes{};
    std::string description{};
};

struct Axis {
    std::string column;  ///< Such as "set.topics.count"
    std::vector<Choice> choices{};
};

struct WantedMetric {
    std::string name;
    std::string meaning;
    Place place;
};

struct Design {
    std::filesystem::path file;
    std::string description{};
    std::vector<Change> common{};  ///< A variant or an input may override these
    std::vector<Change> typed{};   ///< From the command line
    std::vector<Choice> variants{};
    std::vector<Axis> grid{};
    std::vector<Choice> inputs{};
    bool has_typed_inputs = false;  ///< Then the nodes of some metrics may have gone with the file's own
    std::string input_parameter = "camera.uri";
    std::vector<std::uint64_t> seeds{0};
    std::optional<std::string> baseline{};
    Place baseline_place{};
    std::vector<WantedMetric> metrics{};
    Time timeout = std::chrono::hours{1};

    /// In place of the file's. Each is known by its file's name, unless two have the same.
    void take_inputs(const std::vector<Change>& paths, Faults& faults);
};

/// Adds each fault, and goes on with what is sound. Throws WrongGraph if the file is no sweep at all.
Design read_design(const std::filesystem::path& file, Faults& faults);

}  // namespace wrasse::sweep
