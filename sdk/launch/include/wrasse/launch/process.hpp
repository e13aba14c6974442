#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace wrasse::launch {

/// A child process, which the kernel kills when this one dies. It has a session of its own, so the terminal's signals
/// miss it, and whatever it starts goes with it. Any thread may use it.
class Process {
public:
    struct Vitals {
        char state = 'X';  ///< As `ps` shows it
        std::uint64_t cpu_ticks = 0;
        std::uint64_t resident_bytes = 0;
    };

    /// The child has the standard descriptors, then those of `legacy`, and no others. It begins with every signal
    /// blocked. With a `log`, its standard output and error go there. Throws std::runtime_error if the program cannot
    /// be run.
    Process(const std::filesystem::path& program, std::vector<std::string> arguments, std::vector<int> legacy,
            std::optional<int> log = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    /// Kills it. One that is stuck in a driver, and cannot die yet, is reaped later.
    ~Process();

    void kill();
    /// How it ended, such as "exited with status 3", if it does so in time.
    std::optional<std::string> wait(std::chrono::nanoseconds timeout) const;
    /// Whether it has exited with status 0.
    bool has_succeeded() const;
    Vitals vitals() const;

private:
    struct Life;

    std::shared_ptr<Life> life_;
    /// The kernel kills the child when the thread that started it ends, so this one does nothing else but wait for it.
    std::thread parent_;
};

}  // namespace wrasse::launch
