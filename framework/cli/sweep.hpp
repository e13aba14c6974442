#pragma once

#include "cli/commands.hpp"

namespace wrasse::cli {

struct SweepCall {
    std::string file{};
    std::string out{};
    std::vector<std::string> inputs{};
    std::vector<std::string> sets{};
    std::size_t seeds = 0;  ///< 0 for the file's
    std::string duration{};
    std::string timeout{};
    unsigned jobs = 0;  ///< 0 for one on each core
    std::string shard{};
    std::vector<std::string> merged{};
    bool updates = false;
    bool only_checks = false;

    bool operator==(const SweepCall&) const = default;
};

/// block_stop_signals() must come first. The runs are given `plugin_paths` as they were typed.
Exit run_sweep(const SweepCall& call, const std::vector<std::string>& plugin_paths, Catalogue& catalogue);

}  // namespace wrasse::cli
