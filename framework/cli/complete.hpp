/// Shell completion, drawn from the declared commands and from what is installed.
#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace wrasse::cli {

/// What the last of `words`, which follow the program's name, could become. None where a file's name is wanted.
std::vector<std::string> completions(CLI::App& program, std::vector<std::string> words);

}  // namespace wrasse::cli
