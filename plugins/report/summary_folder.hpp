#pragma once

#include <filesystem>
#include <set>

#include "album.hpp"

namespace wrasse::report {

/// The members of a summary in order of time.
std::vector<SummaryMember> in_order(const Summary& summary);

/// The name of a member's image in summary/.
std::string image_name(const Photo& photo);

/// summary/: the members' images and summary.json.
class SummaryFolder {
public:
    /// The folder must exist.
    explicit SummaryFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Writes the images that are new, and removes those of former members. summary.json is true at every moment.
    void update(const Summary& summary, const Album& album);

private:
    std::filesystem::path folder_;
    std::set<std::string> written_;
};

}  // namespace wrasse::report
