#pragma once

#include "replay/recording.hpp"

#include <set>

namespace wrasse::replay {

/// Finds the builds and the files with which to make a recorded run's nodes again.
///
/// A type's build is the installed one, so that a rebuilt plugin can be held against the recording. It is the kept one
/// if none is installed, or if the run itself changed builds. A file is used where it was if it is unchanged, and
/// otherwise the recording's copy is put under `folder`. So is a file that the run itself made, which is not
/// overwritten.
class Staging {
public:
    Staging(const Recording& recording, const std::vector<std::filesystem::path>& plugin_places,
            const std::filesystem::path& folder);

    /// As the run began. Throws WrongGraph.
    Graph graph(const Overrides& overrides = {});
    /// As it was after a change. Changes must come in their order.
    GraphNode node(const Recording::TimedChange& change);
    /// Once the folder exists.
    void put_files() const;
    /// What is not as it was in the run, and may explain a difference.
    std::vector<std::string> differences() const;

private:
    Graph resolve(Json graph, const Overrides& overrides, const std::string& changed);
    void choose_build(const Json& node);
    void relocate_files(Json& node) const;

    const Recording& recording_;
    Catalogue installed_;
    Catalogue chosen_;
    Json graph_;
    std::set<std::string> rebuilt_in_run_;
    std::map<std::string, std::filesystem::path> relocated_;
    std::map<std::pair<std::string, std::string>, NodeType> builds_;  ///< By type and recorded hash
    std::set<std::string> other_builds_;
};

}  // namespace wrasse::replay
