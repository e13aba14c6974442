/// The standard error: notices, and on a terminal a progress bar below them.
#pragma once

#include "runtime/statistics.hpp"

#include <chrono>
#include <mutex>
#include <string>

namespace wrasse::cli {

/// Such as "0.4 s", "12 s", "3 min 5 s" or "2 h 10 min".
std::string spell_duration(Time duration);

/// Such as "1 node" or "3 nodes".
std::string counted(std::uint64_t count, std::string_view noun);

std::string describe(const RecordingState& recording);

/// Writes a line to the standard error, with control characters made harmless. A closed stream is no failure.
void complain(std::string_view text);

class Console {
public:
    Console();
    ~Console();

    void print(const Notice& notice);
    /// Does nothing unless the standard error is a terminal.
    void show(const Progress& progress);
    /// Only once the other threads have done.
    void erase_bar();

private:
    std::mutex mutex_;
    const bool is_terminal_;
    bool shows_bar_ = false;
    std::optional<std::chrono::steady_clock::time_point> first_moved_;
    Time first_reached_{};
};

}  // namespace wrasse::cli
