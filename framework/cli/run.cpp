#include "runtime/run.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"

#include <fmt/chrono.h>

#include <csignal>
#include <cstdlib>
#include <thread>

namespace wrasse::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Made here and now, so that two runs in one second get two folders.
fs::path new_folder(const Graph& graph) {
    const std::time_t now = std::time(nullptr);
    const std::string stem = fmt::format("runs/{:%Y%m%d-%H%M%S}-{}", *std::localtime(&now), graph.file.stem().string());
    std::error_code error;
    for (int attempt = 1;; ++attempt) {
        fs::path folder = attempt == 1 ? stem : fmt::format("{}-{}", stem, attempt);
        if (fs::create_directories(folder, error) || error) return folder;
    }
}

/// Turns the signals that ask for an end into Run::interrupt(), and keeps the progress bar moving.
class Watch {
public:
    Watch(Run& run, Console& console) : thread_{[&, this] { watch(run, console); }} {}
    ~Watch() {
        over_ = true;
        pthread_kill(thread_.native_handle(), SIGINT);
        thread_.join();
    }

private:
    void watch(Run& run, Console& console) const {
        const sigset_t signals = stop_signals();
        constexpr timespec refresh{0, std::chrono::nanoseconds{200ms}.count()};
        std::optional<std::chrono::steady_clock::time_point> asked;
        for (;;) {
            const bool signalled = sigtimedwait(&signals, nullptr, &refresh) > 0;
            const auto now = std::chrono::steady_clock::now();
            if (over_) return;
            if (!signalled) {
                console.show(run.progress());
            } else if (!asked) {
                asked = now;
                run.interrupt();
                console.print(
                    {Notice::Level::note, "", {}, "stopping; Ctrl-C again quits without flushing the outputs"});
            } else if (now - *asked > 1s) {  // One keypress can arrive twice, through a parent that passes it on.
                complain("\nwrasse: quit before the outputs were flushed");
                std::_Exit(failed);
            }
        }
    }

    std::atomic<bool> over_ = false;
    std::thread thread_;
};

void print_result(const Graph& graph, const Snapshot& snapshot, const fs::path& folder) {
    if (snapshot.reached_running) {
        const char* verb = snapshot.status == Snapshot::Status::failed        ? "Failed after"
                           : snapshot.status == Snapshot::Status::interrupted ? "Stopped after"
                                                                              : "Finished";
        fmt::print("{} {} of graph time in {}.\n", verb, spell_duration(snapshot.graph_time),
                   spell_duration(snapshot.wall_time));
        for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
            const NodeStatistics& statistics = snapshot.nodes[index];
            std::string line;
            for (const auto& [name, value] : statistics.metrics) {
                line += fmt::format(", {} {:.{}g}", name, value, std::abs(value) < 1000 ? 3 : 15);
            }
            std::uint64_t dropped = 0;
            for (const InputCounts& counts : statistics.inputs) dropped += counts.dropped();
            if (dropped > 0) line += fmt::format(", {} messages dropped", dropped);
            if (!line.empty()) fmt::print("  {}:{}\n", graph.nodes[index].name, line.substr(1));
        }
    }
    if (fs::exists(folder / "report.html")) {
        fmt::print("Report: {}\n", (folder / "report.html").string());
    } else if (fs::exists(folder / "run.json")) {
        fmt::print("Results: {}\n", folder.string());
    }
}

}  // namespace

sigset_t stop_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    // A lost terminal ends the run in good order too, except under nohup.
    if (struct sigaction hangup{}; sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaddset(&signals, SIGHUP);
    }
    return signals;
}

Exit run(Graph graph, RunOptions options) {
    std::signal(SIGPIPE, SIG_IGN);
    const bool names_folder = options.folder.empty();
    if (names_folder) options.folder = new_folder(graph);
    const fs::path folder = options.folder;

    Console console;
    options.on_notice = [&](const Notice& notice) { console.print(notice); };
    Run run{std::move(graph), std::move(options)};
    const Snapshot snapshot = [&] {
        const Watch watch{run, console};
        return run.execute();
    }();
    console.erase_bar();

    if (std::error_code not_empty; names_folder) fs::remove(folder, not_empty);
    print_result(run.graph(), snapshot, folder);
    const Exit status = snapshot.status == Snapshot::Status::failed ? failed : done;
    if (!snapshot.abandoned) return status;
    std::fflush(nullptr);
    std::_Exit(status);  // The libraries' destructors must not run under a thread that is still inside one of them.
}

}  // namespace wrasse::cli
