#pragma once

#include "record/backlog.hpp"
#include "runtime/commons.hpp"

#include <thread>

namespace wrasse {

/// Writes trace.json, in the Trace Event format that Perfetto opens: a track for each node, and a slice for each call.
class Tracer final : public Audience {
public:
    explicit Tracer(Commons& commons);
    ~Tracer() { close(); }

    void hear(const Deed& deed) override;
    /// Returns when all is written.
    void close();

private:
    struct Slice {
        std::size_t seat;
        std::uint32_t kind;
        Time began;
        Time cost;
        Time observed;
        std::size_t sent;
    };

    void write();

    Commons& commons_;
    const std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
    Backlog<Slice> backlog_;
    std::atomic<std::uint64_t> dropped_ = 0;
    std::thread writer_;
};

}  // namespace wrasse
