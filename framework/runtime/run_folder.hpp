#pragma once

#include "runtime/statistics.hpp"

#include <filesystem>
#include <stdexcept>

namespace wrasse {

inline constexpr const char* recording_file = "dive.mcap";
inline constexpr const char* trace_file = "trace.json";

/// A request that is refused before anything is done about it.
struct WrongCall : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A reader, or a crash, finds the old text or the new, never a part.
void replace_file(const std::filesystem::path& file, const std::string& text);

/// The folder of one run, which no other run will write in.
class RunFolder {
public:
    /// Throws WrongCall if the folder has files or cannot be made.
    explicit RunFolder(const std::filesystem::path& folder);

    /// run.json and metrics.json. If the run ended during start-up and no node wrote anything, removes the folder
    /// instead.
    void write(const Graph& graph, const RunOptions& options, const Snapshot& snapshot) const;
    /// Unless a node has written something there. Returns whether it did.
    bool remove_if_untouched() const;

private:
    std::filesystem::path folder_;
    bool was_made_ = false;
};

}  // namespace wrasse
