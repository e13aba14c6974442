#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace wrasse::cli {

std::string spell_duration(Time duration) {
    const double seconds = to_seconds(duration);
    const auto whole = std::chrono::round<std::chrono::seconds>(duration).count();
    if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
    if (whole < 120) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe(const RecordingState& recording) {
    std::string text = fmt::format("Recorded {} in {:.1f} MB", counted(recording.messages, "message"),
                                   static_cast<double>(recording.bytes) / 1e6);
    if (recording.dropped > 0) text += fmt::format(", and dropped {}", recording.dropped);
    return text + (recording.failure.empty() ? "." : ". THE RECORDING STOPPED: " + recording.failure);
}

std::string harmless(std::string text) {
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' && letter != '\n'; }, '?');
    return text;
}

void complain(std::string_view text) { std::fputs(harmless(std::string{text} + '\n').c_str(), stderr); }

Console::Console() : is_terminal_{isatty(STDERR_FILENO) != 0}, writer_{[this] { write(); }} {}

void Console::write() {
    bool shows_bar = false;
    for (bool is_last = false; !is_last;) {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return !lines_.empty() || !bar_.empty() || is_closed_; });
        is_last = is_closed_;
        const std::vector<std::string> lines = std::exchange(lines_, {});
        const std::string bar = std::exchange(bar_, {});
        lock.unlock();

        if ((is_last || !lines.empty()) && std::exchange(shows_bar, false)) std::fputs("\r\033[K", stderr);
        for (const std::string& line : lines) complain(line);
        if (is_last || bar.empty()) continue;
        std::fputs(("\r" + bar + "\033[K").c_str(), stderr);
        shows_bar = true;
    }
}

void Console::close() {
    {
        const std::scoped_lock lock{mutex_};
        is_closed_ = true;
        changed_.notify_one();
    }
    if (writer_.joinable()) writer_.join();
}

void Console::print(const Notice& notice) {
    constexpr std::size_t max_waiting_lines = 1000;
    const std::scoped_lock lock{mutex_};
    if (lines_.size() == max_waiting_lines) return;
    lines_.push_back(
        fmt::format("{}: {}{}", name(notice.level), notice.node.empty() ? "" : notice.node + ": ", notice.text));
    changed_.notify_one();
}

void Console::show(const Progress& progress) {
    if (!is_terminal_) return;
    const auto now = std::chrono::steady_clock::now();
    if (!first_moved_ && progress.reached > Time{}) {
        first_moved_ = now;
        first_reached_ = progress.reached;
    }

    std::string line = spell_duration(progress.reached) + " so far; Ctrl-C ends the run";
    if (!first_moved_) {
        line = "starting";
    } else if (progress.expected != forever) {
        constexpr int cells = 24;
        const double share = std::min(1.0, to_seconds(progress.reached) / to_seconds(progress.expected));
        line = fmt::format("[{:<{}}] {:3.0f}%  {} of {}", std::string(static_cast<std::size_t>(share * cells), '#'),
                           cells, 100 * share, spell_duration(progress.reached), spell_duration(progress.expected));
        if (progress.reached > first_reached_ && share < 1) {
            const double pace = to_seconds(now - *first_moved_) / to_seconds(progress.reached - first_reached_);
            line += fmt::format(", {} left",
                                spell_duration(from_seconds(pace * to_seconds(progress.expected - progress.reached))));
        }
    }
    if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        line = line.substr(0, size.ws_col - 1);
    const std::scoped_lock lock{mutex_};
    bar_ = std::move(line);
    changed_.notify_one();
}

}  // namespace wrasse::cli
