#pragma once

#include "control/operator.hpp"

#include <wrasse/control.hpp>

#include <atomic>
#include <list>
#include <thread>

namespace wrasse::control {

/// Serves a run's socket, with a thread for each caller, so that none can keep another from stopping the run.
class Server {
public:
    /// Throws std::runtime_error if there can be no socket.
    Server(Run& run, std::vector<std::filesystem::path> plugin_places);
    ~Server() { close(); }

    /// Returns false if a caller's thread is stuck in a node that it was starting. The server must then never be
    /// destroyed.
    bool close();

private:
    struct Caller {
        explicit Caller(Connection opened) : connection{std::move(opened)} {}

        Connection connection;
        std::atomic<bool> is_watching = false;
        std::atomic<bool> has_left = false;
        std::jthread thread{};
    };

    bool all_leave_within(Time patience) const;
    void accept_callers();
    void serve(Caller& caller);

    Run& run_;
    Operator operator_;
    Listener listener_;
    std::list<Caller> callers_;
    std::thread doorkeeper_;
};

}  // namespace wrasse::control
