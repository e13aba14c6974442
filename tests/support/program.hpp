/// Runs programs as a user would.
#pragma once

#include "support/files.hpp"

#include <sys/types.h>

#include <string>
#include <vector>

namespace wrasse::testing {

struct Exit {
    int status = 0;  ///< 128 + N after signal N
    std::string out;
    std::string err;
    double cpu_seconds = 0;
    long peak_kilobytes = 0;
};

/// A child process, killed if it is not waited for.
class Program {
public:
    /// The first word is looked up on PATH. With no `folder`, it runs in a temporary one.
    explicit Program(std::vector<std::string> words, const std::filesystem::path& folder = {});
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    pid_t pid() const { return pid_; }
    /// Blocks until the standard error contains `text`. Throws after a minute.
    void await(std::string_view text) const;
    Exit wait();

private:
    TemporaryFolder scratch_;
    pid_t pid_ = 0;
};

/// The words that call the built `wrasse` with `arguments`.
std::vector<std::string> wrasse_command(std::vector<std::string> arguments);

inline Exit run_wrasse(std::vector<std::string> arguments, const std::filesystem::path& folder = {}) {
    return Program{wrasse_command(std::move(arguments)), folder}.wait();
}

}  // namespace wrasse::testing
