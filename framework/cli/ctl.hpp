/// `wrasse ctl`: one request to a running graph.
#pragma once

#include "cli/commands.hpp"

namespace wrasse::cli {

struct Order {
    std::string run;  ///< Its folder; empty for the user's only run
    std::string command;
    std::vector<std::string> words;  ///< What follows `set` or `swap`
    std::vector<std::string> sets;
    std::vector<std::string> plugin_paths;
    bool is_fresh = false;
    bool wants_json = false;
    Time after{};
    double at_depth = 0;
};

Exit ctl(const Order& order);

}  // namespace wrasse::cli
