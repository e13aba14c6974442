#pragma once

#include "runtime/run.hpp"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>

namespace wrasse {

/// One output of one node of a graph.
using Port = std::pair<std::size_t, std::uint32_t>;

/// Holds the messages of some outputs for a thread outside the run, beginning with their newest. If that thread is
/// slow, each output loses its oldest.
class Tap final : public Audience {
public:
    Tap(Run& run, const std::vector<Port>& ports);
    Tap(const Tap&) = delete;
    Tap& operator=(const Tap&) = delete;
    ~Tap() { run_.dismiss(*this); }

    void hear(const Deed& deed) override;
    /// The oldest of all. A thread that waits for it costs the sending node a system call.
    std::optional<std::pair<Port, hosting::Packet>> take(Time patience = {});

private:
    struct Queue {
        std::deque<std::pair<std::uint64_t, hosting::Packet>> packets;  ///< Each with its place among all
        std::size_t weight = 0;
    };

    Run& run_;
    std::mutex mutex_;
    std::condition_variable filled_;
    std::map<Port, Queue> queues_;
    std::uint64_t heard_ = 0;
};

}  // namespace wrasse
