#pragma once

#include "runtime/run.hpp"

#include <wrasse/control.hpp>

#include <deque>
#include <map>
#include <mutex>

namespace wrasse::control {

/// Passes the messages of some outputs to one caller. If the caller is slow, each output loses its oldest.
class Watcher final : public Audience {
public:
    /// `outputs` are "NODE.OUTPUT". Throws WrongCall if there is no such one.
    Watcher(Run& run, const std::vector<std::string>& outputs);
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;
    ~Watcher() { run_.dismiss(*this); }

    void hear(const Deed& deed) override;
    /// Returns when the connection has ended.
    void serve(const Connection& connection);

private:
    using Port = std::pair<std::size_t, std::uint32_t>;
    struct Queue {
        std::deque<std::pair<std::uint64_t, hosting::Packet>> packets;  ///< Each with its place among all
        std::size_t weight = 0;
    };

    std::optional<std::pair<Port, hosting::Packet>> take();

    Run& run_;
    std::mutex mutex_;
    std::map<Port, Queue> queues_;
    std::uint64_t heard_ = 0;
};

}  // namespace wrasse::control
