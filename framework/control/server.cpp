#include "control/server.hpp"

#include "control/watch.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

namespace wrasse::control {
namespace {

constexpr std::size_t max_callers = 64;
constexpr std::chrono::milliseconds replying_patience{500};
constexpr std::chrono::seconds closing_patience{2};
/// A caller that reads nothing for this long is let go.
constexpr timeval sending_patience{10, 0};

/// Without the places, which are those of a request or of a graph that the caller never wrote.
std::string causes(const WrongGraph& wrong) {
    std::string text;
    for (const Fault& fault : wrong.faults) text += (text.empty() ? "" : "\n") + fault.cause;
    return text;
}

}  // namespace

Server::Server(Run& run, std::vector<std::filesystem::path> plugin_places)
    : run_{run},
      operator_{run, std::move(plugin_places)},
      listener_{run.options().folder},
      doorkeeper_{[this] { accept_callers(); }} {}

bool Server::close() {
    listener_.shut();
    if (doorkeeper_.joinable()) doorkeeper_.join();
    // A reply that is on its way still goes out, unless its caller does not read.
    for (const Caller& caller : callers_)
        shutdown(caller.connection.descriptor(), caller.is_watching ? SHUT_RDWR : SHUT_RD);
    if (all_leave_within(replying_patience)) return true;
    for (const Caller& caller : callers_) caller.connection.shut();
    return all_leave_within(closing_patience);
}

bool Server::all_leave_within(Time patience) const {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!std::ranges::all_of(callers_, [](const Caller& caller) { return caller.has_left.load(); })) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    return true;
}

void Server::accept_callers() {
    while (std::optional<Connection> connection = listener_.accept()) {
        callers_.remove_if([](const Caller& caller) { return caller.has_left.load(); });
        // The oldest goes rather than the newest, who may have come to stop the vehicle.
        if (callers_.size() >= max_callers) std::next(callers_.rbegin(), max_callers - 1)->connection.shut();
        setsockopt(connection->descriptor(), SOL_SOCKET, SO_SNDTIMEO, &sending_patience, sizeof sending_patience);
        Caller& caller = callers_.emplace_back(std::move(*connection));
        caller.thread = std::jthread{[this, &caller] {
            serve(caller);
            caller.connection.shut();
            caller.has_left = true;
        }};
    }
}

void Server::serve(Caller& caller) {
    const Connection& connection = caller.connection;
    while (const std::optional<std::string> text = connection.receive(max_request_bytes)) {
        Json reply;
        try {
            const Request request = parse_request(*text);
            if (request.command == Request::Command::watch) {
                caller.is_watching = true;
                return watch(run_, request.outputs, connection);
            }
            reply = operator_.answer(request);
        } catch (const WrongGraph& wrong) {
            reply = {{"error", causes(wrong)}};
        } catch (const std::exception& error) {
            reply = {{"error", error.what()}};
        }
        if (!connection.send(to_text(reply))) return;
    }
}

}  // namespace wrasse::control
