#pragma once
/// report.html: one page, with no script and no other file, to which every report node of a run adds its sections.

#include <filesystem>
#include <span>
#include <string>

namespace wrasse::report {

/// Where a section stands, from the top of the page. Sections in one place follow the order of their nodes' paths.
enum class Place {
    heading,  ///< Holds only that of the first node.
    alerts,   ///< Like `run`.
    overview,
    track,
    steering,
    summary,
    topics,
    timeline,
    control,
    run,  ///< Holds only the latest, which knows most about the run.
};

struct Section {
    Place place = Place::overview;
    std::string title{};  ///< Plain text; may be empty.
    std::string html{};   ///< A section with none is left out.
};

/// Plain text. One with no title gives way to any other node's, and else reads "Dive report".
struct Heading {
    std::string title;
    std::string subtitle;
};

/// Puts `sections` on the page in `folder`, in place of any that `node` put there before.
///
/// The page is its own store, so nodes may publish at once, in any order and from any process. It is whole at every
/// moment.
void publish(const std::filesystem::path& folder, const std::string& node, const Heading& heading,
             std::span<const Section> sections);

}  // namespace wrasse::report
