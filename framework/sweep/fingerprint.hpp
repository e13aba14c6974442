#pragma once

#include "graph/graph.hpp"

#include <map>

namespace wrasse::sweep {

/// The file or folder that a path parameter reads, without the "#/topic" of a recording. Empty for a stream's address.
std::filesystem::path file_behind(const std::string& parameter);

/// Tells graphs apart by all that decides their results: nodes, edges, parameters, the plugins' builds and the files
/// that they read. Where those files are does not count, so computers with the same files agree.
class Fingerprints {
public:
    /// Throws std::runtime_error if a file has changed since an earlier call met it.
    std::uint64_t of(Graph graph);

private:
    struct Contents {
        std::filesystem::file_time_type written;
        std::uint64_t hash;
    };

    std::uint64_t of_contents(const std::filesystem::path& file);

    std::map<std::filesystem::path, Contents> contents_;
};

}  // namespace wrasse::sweep
