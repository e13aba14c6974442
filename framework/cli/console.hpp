/// The standard error: notices, and on a terminal a progress bar below them.
#pragma once

#include "runtime/statistics.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace wrasse::cli {

/// Such as "0.4 s", "12 s", "3 min 5 s" or "2 h 10 min".
std::string spell_duration(Time duration);

/// Such as "1 node" or "3 nodes".
std::string counted(std::uint64_t count, std::string_view noun);

std::string describe(const RecordingState& recording);

/// With a question mark for each control character but the newline.
std::string harmless(std::string text);

/// Writes a harmless line to the standard error. A closed stream is no failure.
void complain(std::string_view text);

/// Writes on a thread of its own. A terminal at the end of an unplugged tether blocks its writer for good, and that
/// must not be a node, the scheduler, or the thread that waits for signals.
class Console {
public:
    Console();
    ~Console() { close(); }

    void print(const Notice& notice);
    /// Does nothing unless the standard error is a terminal. For one thread only.
    void show(const Progress& progress);
    /// Returns when all is written and the bar is erased. Later notices are not shown.
    void close();

private:
    void write();

    const bool is_terminal_;
    std::optional<std::chrono::steady_clock::time_point> first_moved_;
    Time first_reached_{};

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::string> lines_;
    std::string bar_;
    bool is_closed_ = false;
    std::thread writer_;
};

}  // namespace wrasse::cli
