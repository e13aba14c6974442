/// Courses as people write them: "heading 90 deg, depth 4 m, for 60 s; heading 180 deg, speed 0.5, for 20 m".
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace wrasse::mission {

/// In SI units and radians. An empty heading or depth stays as it was. Either `duration` or `length` is set.
struct Leg {
    std::optional<double> heading{};
    std::optional<double> depth{};
    std::optional<double> speed{};  ///< A limit on v
    std::optional<double> duration{};
    std::optional<double> length{};

    bool operator==(const Leg&) const = default;
};

using Course = std::vector<Leg>;

/// Legs between semicolons or on lines of their own. Throws std::runtime_error, naming the leg and the fault.
Course parse_course(std::string_view text);

/// The same after a first line, "version 1". Errors name the file and the line.
Course read_course(const std::filesystem::path& file);

}  // namespace wrasse::mission
