/// The frame of a tool's main().
#pragma once

#include <functional>
#include <stdexcept>

namespace CLI {
class App;
}

namespace wrasse::common {

/// A fault in the command, or in a file that it names, found before the work begins.
struct WrongCall : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Parses the command line, does `work`, and prints any fault. Returns the exit status: 2 for a wrong call, and 1 for
/// any other failure.
int run_tool(CLI::App& app, int argc, char** argv, const std::function<void()>& work);

}  // namespace wrasse::common
