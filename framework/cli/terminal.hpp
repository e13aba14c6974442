/// What `run` and `replay` share: a folder, the terminal and its signals, and the closing lines.
#pragma once

#include "cli/commands.hpp"
#include "cli/console.hpp"

#include <atomic>
#include <functional>
#include <thread>

namespace wrasse::cli {

/// The signals that end a run in good order. Call it before a plugin can start a thread, which would inherit the mask.
void block_stop_signals();
/// Whether one of them has come, in a program where no Terminal takes them.
bool is_stop_pending();

/// Gives `options` a new folder under runs/ if it has none, and shows their notices.
class Terminal {
public:
    Terminal(RunOptions& options, const std::string& name);
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    /// Removes a folder of its own making if nothing was written there.
    ~Terminal();

    /// Executes a Run or a Reenactment, with a progress bar, and passes signals on to it as interruptions.
    template <class Job>
    Snapshot execute(Job& job) {
        const Watch watch{[&] { job.interrupt(); }, [&] { return job.progress(); }, console_};
        return job.execute();
    }
    const std::filesystem::path& folder() const { return folder_; }
    /// Each node's metrics and losses.
    static void print_figures(const Graph& graph, const Snapshot& snapshot);
    /// Names the report. If a thread is still inside a plugin, exits with `status` rather than return it.
    Exit close(const Snapshot& snapshot, Exit status);

private:
    class Watch {
    public:
        Watch(std::function<void()> interrupt, std::function<Progress()> progress, Console& console);
        ~Watch();

    private:
        void watch() const;

        std::function<void()> interrupt_;
        std::function<Progress()> progress_;
        Console& console_;
        std::atomic<bool> is_over_ = false;
        std::thread thread_;
    };

    void remove_empty_folder() const;

    Console console_;
    bool names_folder_;
    std::filesystem::path folder_;
};

}  // namespace wrasse::cli
