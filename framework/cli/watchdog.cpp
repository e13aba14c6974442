#include "cli/watchdog.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <wrasse/control.hpp>
#include <wrasse/rest.hpp>

#include <cstdlib>

namespace wrasse::cli {
namespace {

constexpr std::chrono::milliseconds report_interval{250};

/// As sd_notify(3) does, without its library. A name that begins with '@' is in the abstract namespace.
void notify_systemd(std::string_view name, std::string_view state) {
    const control::Connection sender{socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
    sockaddr_un address{AF_UNIX, {}};
    const std::size_t length = name.copy(address.sun_path, sizeof address.sun_path);
    if (name.starts_with('@')) address.sun_path[0] = '\0';
    sendto(sender.descriptor(), state.data(), state.size(), MSG_DONTWAIT, reinterpret_cast<const sockaddr*>(&address),
           offsetof(sockaddr_un, sun_path) + length);
}

void report(const Run& run, const std::string& socket_name, const std::stop_token& stop) {
    std::vector<std::uint64_t> calls(run.graph().nodes.size());
    while (rest(stop, report_interval)) {
        const Snapshot snapshot = run.snapshot();
        if (!snapshot.reached_running) continue;
        bool is_alive = true;
        for (std::size_t index = 0; index < calls.size(); ++index) {
            const bool has_moved =
                std::exchange(calls[index], snapshot.nodes[index].calls) != snapshot.nodes[index].calls;
            is_alive &= has_moved || run.graph().nodes[index].declared().role != WRASSE_SUPERVISOR;
        }
        // Once the vehicle is stopped, writing the report may take its time.
        if (is_alive || snapshot.is_halting) notify_systemd(socket_name, "READY=1\nWATCHDOG=1");
    }
}

}  // namespace

Watchdog::Watchdog(const Run& run) {
    const char* name = std::getenv("NOTIFY_SOCKET");
    if (name == nullptr) return;
    thread_ = std::jthread{
        [&run, socket_name = std::string{name}](const std::stop_token& stop) { report(run, socket_name, stop); }};
}

}  // namespace wrasse::cli
