#pragma once

#include "pilotage.hpp"

#include <mutex>
#include <thread>

namespace wrasse::ardusub {

/// Runs a Pilotage over a Link on a thread of its own, so that the vehicle is stopped even when the graph is stuck.
/// No call but the destructor waits for the link.
class Connection {
public:
    /// The clock of all times here.
    static Time now() { return std::chrono::steady_clock::now().time_since_epoch(); }

    Connection(const Endpoint& endpoint, const Pilotage::Settings& settings);

    void order(const Orders& orders);
    News take_news();
    /// Of a vehicle that is to be commanded, or only heard.
    Health health(bool to_command);

private:
    void serve(const std::stop_token& stop);
    /// Returns whether the vehicle is still to be told to stop.
    bool speak();

    Link link_;
    std::mutex mutex_;
    Pilotage pilotage_;
    /// Last, so that it is joined first. It stops the vehicle as it ends.
    std::jthread thread_;
};

}  // namespace wrasse::ardusub
