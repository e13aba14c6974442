/// How a recording or a ROS bag, and a topic in it, is named.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wrasse::mcap {

/// PATH, or PATH#/TOPIC.
struct BagAddress {
    /// A `#` is part of the path unless what comes before it exists and the whole does not. Opens no file.
    explicit BagAddress(const std::filesystem::path& address);

    /// The file if it is named as a bag is; a run's recording; or the parts, in order, of a folder that is a split bag.
    /// None if the path is something else.
    std::vector<std::filesystem::path> files() const;
    /// The same topic after another path.
    std::filesystem::path at(const std::filesystem::path& other) const;

    std::filesystem::path path;
    std::string topic;  ///< Empty if none is named
};

/// With one slash in front, which ROS leaves optional.
std::string absolute_topic(std::string_view topic);

}  // namespace wrasse::mcap
