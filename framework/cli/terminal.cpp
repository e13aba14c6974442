#include "cli/terminal.hpp"

#include <fmt/chrono.h>

#include <csignal>
#include <cstdlib>

namespace wrasse::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Made here and now, so that two runs in one second get two folders.
fs::path new_folder(const std::string& name) {
    const std::time_t now = std::time(nullptr);
    const std::string stem = fmt::format("runs/{:%Y%m%d-%H%M%S}-{}", *std::localtime(&now), name);
    std::error_code error;
    for (int attempt = 1;; ++attempt) {
        fs::path folder = attempt == 1 ? stem : fmt::format("{}-{}", stem, attempt);
        if (fs::create_directories(folder, error) || error) return folder;
    }
}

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

}  // namespace

void block_stop_signals() {
    const sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    // A closed pipe, or a file at its size limit, is then an error that its writer can handle.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

bool is_stop_pending() {
    const sigset_t signals = stop_signals();
    sigset_t pending{};
    sigpending(&pending);
    sigandset(&pending, &pending, &signals);
    return sigisemptyset(&pending) == 0;
}

Terminal::Terminal(RunOptions& options, const std::string& name)
    : names_folder_{options.folder.empty()}, folder_{names_folder_ ? new_folder(name) : options.folder} {
    options.folder = folder_;
    options.on_notice = [this](const Notice& notice) { console_.print(notice); };
}

Terminal::~Terminal() { remove_empty_folder(); }

void Terminal::remove_empty_folder() const {
    if (std::error_code not_empty; names_folder_) fs::remove(folder_, not_empty);
}

Terminal::Watch::Watch(std::function<void()> interrupt, std::function<Progress()> progress, Console& console)
    : interrupt_{std::move(interrupt)},
      progress_{std::move(progress)},
      console_{console},
      thread_{[this] { watch(); }} {}

Terminal::Watch::~Watch() {
    is_over_ = true;
    pthread_kill(thread_.native_handle(), SIGINT);
    thread_.join();
    console_.close();
}

void Terminal::Watch::watch() const {
    const sigset_t signals = stop_signals();
    constexpr timespec refresh{0, std::chrono::nanoseconds{200ms}.count()};
    std::optional<std::chrono::steady_clock::time_point> asked;
    for (;;) {
        const bool signalled = sigtimedwait(&signals, nullptr, &refresh) > 0;
        const auto now = std::chrono::steady_clock::now();
        if (is_over_) return;
        if (!signalled) {
            console_.show(progress_());
        } else if (!asked) {
            asked = now;
            interrupt_();
            console_.print({Notice::Level::note, "", {}, "stopping; Ctrl-C again quits without flushing the outputs"});
        } else if (now - *asked > 1s) {  // One keypress can arrive twice, through a parent that passes it on.
            complain("\nwrasse: quit before the outputs were flushed");
            std::_Exit(failed);
        }
    }
}

void Terminal::print_figures(const Graph& graph, const Snapshot& snapshot) {
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const NodeStatistics& statistics = snapshot.nodes[index];
        std::string line;
        for (const auto& [name, value] : statistics.metrics) {
            line += fmt::format(", {} {:.{}g}", name, value, std::abs(value) < 1000 ? 3 : 15);
        }
        if (statistics.dropped() > 0) line += fmt::format(", {} dropped", counted(statistics.dropped(), "message"));
        if (statistics.skipped > 0) line += fmt::format(", {} skipped", counted(statistics.skipped, "call"));
        if (statistics.restarts > 0) line += ", " + counted(statistics.restarts, "restart");
        if (!line.empty()) fmt::print("  {}:{}\n", graph.nodes[index].name, line.substr(1));
    }
    if (snapshot.recording && snapshot.reached_running) fmt::print("{}\n", describe(*snapshot.recording));
}

Exit Terminal::close(const Snapshot& snapshot, Exit status) {
    if (fs::exists(folder_ / "report.html")) {
        fmt::print("Report: {}\n", (folder_ / "report.html").string());
    } else if (fs::exists(folder_ / "run.json")) {
        fmt::print("Results: {}\n", folder_.string());
    }
    if (!snapshot.abandoned) return status;
    remove_empty_folder();
    std::fflush(nullptr);
    std::_Exit(status);  // The libraries' destructors must not run under a thread that is still inside one of them.
}

}  // namespace wrasse::cli
