/// The commands and options of the program.
#pragma once

#include "cli/commands.hpp"
#include "cli/ctl.hpp"
#include "cli/sweep.hpp"

namespace CLI {
class App;
}

namespace wrasse::cli {

struct Arguments {
    std::string graph;
    Overrides overrides;
    std::vector<std::string> plugin_paths;
    std::string out;
    std::string seed = "0";
    unsigned threads = 0;
    std::string duration;
    std::string clock;
    std::string host;
    std::string type;
    std::string format = "graphviz";
    std::string place;
    std::vector<std::string> plugins;
    PluginCheck check;
    SweepCall sweep;
    bool records = false;
    bool declines_recording = false;
    bool traces = false;
    bool is_preflight = false;
    Order order;
    std::string arming_delay;
};

/// Parsing `app` then fills `arguments`.
void declare(CLI::App& app, Arguments& arguments);

/// These throw WrongCall if a value cannot be read.
Time duration_of(std::string_view option, const std::string& text);
RunOptions run_options(const Arguments& arguments);
Order ctl_order(const CLI::App& ctl, const Arguments& arguments);

}  // namespace wrasse::cli
