/// Many calls of `wrasse run`, a few at a time, each of which is made once however often the batch is begun.
///
/// The folders are the only state. A run for X works in X.unfinished, which becomes X if the graph ran to its end, and
/// X.failed if it went wrong. So a kill at any moment loses only the runs under way.
#pragma once

#include <wrasse/launch/descriptor.hpp>

#include <array>
#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wrasse::launch {

/// In a run's folder: its command, and all that it printed.
inline constexpr const char* log_file = "log.txt";

struct Job {
    std::vector<std::string> arguments;  ///< Of `wrasse run`, but for --out and --threads: a run has one thread
    std::filesystem::path folder;
    std::chrono::nanoseconds timeout = std::chrono::nanoseconds::max();  ///< By the wall clock
    /// Called on any thread when the run has ended. If it throws, the run does not count and the batch ends.
    std::function<void()> confirm{};
};

enum class Status { missing, finished, failed };
inline constexpr std::array status_names{"missing", "finished", "failed"};

struct Outcome {
    Status status = Status::missing;
    std::filesystem::path folder{};           ///< Where its files are
    std::string cause{};                      ///< Of a failure
    std::map<std::string, double> metrics{};  ///< Only if it finished, as are the times
    double graph_time_s = 0;
    double wall_time_s = 0;
};

/// The `wrasse` beside this program.
std::filesystem::path wrasse_program();

/// What has become of the job with this folder.
Outcome outcome_of(const std::filesystem::path& folder);

/// Makes each run that has not finished before, `at_once` at a time, in order. One that another process is making is
/// waited for. `on_end` hears of every job, one at a time. If it throws, or when `is_stopping` (which any thread may
/// call), the runs under way are killed. They also die with this process.
void run_batch(std::span<const Job> jobs, unsigned at_once,
               const std::function<void(std::size_t job, const Outcome&)>& on_end,
               const std::function<bool()>& is_stopping = {});

/// A file that one process holds at a time, even on a network's disk. The holder may rename or remove it.
/// Nothing if another holds it.
std::optional<Descriptor> claim(const std::filesystem::path& file);

}  // namespace wrasse::launch
