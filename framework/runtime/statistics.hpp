/// What a run counts.
#pragma once

#include "runtime/options.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace wrasse {

/// Durations in constant memory. Quantiles are within 7% of the truth.
class Histogram {
public:
    void add(Time duration, std::uint64_t weight);

    Time mean() const { return count_ == 0 ? Time{} : total_ / static_cast<std::int64_t>(count_); }
    Time max() const { return max_; }
    Time quantile(double share) const;

private:
    static constexpr int mantissa_bits = 3;
    static constexpr int octaves = 40;

    std::array<std::uint64_t, octaves << mantissa_bits> buckets_{};
    std::uint64_t count_ = 0;
    Time total_{};
    Time max_{};
};

struct InputCounts {
    std::uint64_t received = 0;
    std::uint64_t overflowed = 0;  ///< Dropped by a full queue
    std::uint64_t unmatched = 0;   ///< Dropped for want of partners of the same time
    std::uint64_t unread = 0;      ///< Due after the node had finished
    std::uint64_t stale = 0;       ///< Events at which a latest-value input had nothing young enough

    std::uint64_t dropped() const { return overflowed + unmatched; }
};

struct OutputCounts {
    std::uint64_t sent = 0;
    std::uint64_t retimed = 0;  ///< Sent with a time that went back, or on a source repeated, and moved forward
};

struct NodeStatistics {
    /// One call of that wrasse_event_kind. A timed one stands for `weight` calls; 0 if it was not timed. Returns
    /// whether it is of a kind that counts.
    bool count(std::uint32_t kind, Time cost, std::uint32_t weight) {
        if (kind == WRASSE_IDLE) {
            ++idle_slices;
            idle_time += cost * weight;
            return true;
        }
        if (kind != WRASSE_MESSAGE && kind != WRASSE_PRODUCE && kind != WRASSE_TIMER) return false;
        ++calls;
        if (weight > 0) latency.add(cost, weight);
        return true;
    }
    /// By all its inputs.
    std::uint64_t dropped() const;

    std::shared_ptr<const GraphNode> node;  ///< As it is now, after any changes
    std::vector<InputCounts> inputs{};      ///< One for each input declared
    std::vector<OutputCounts> outputs{};
    std::uint64_t calls = 0;  ///< Of produce(), process() and tick()
    std::uint64_t idle_slices = 0;
    std::uint64_t missed_ticks = 0;
    std::uint64_t skipped = 0;  ///< Calls that failed, or that found it waiting to restart
    std::uint64_t restarts = 0;
    Histogram latency{};  ///< Of those calls
    Time idle_time{};
    std::map<std::string, double, std::less<>> metrics{};
    std::string failure{};
};

struct Progress {
    Time reached{};
    Time expected = forever;
};

struct RecordingState {
    std::uint64_t messages = 0;
    std::uint64_t dropped = 0;
    std::uint64_t bytes = 0;
    std::string failure{};  ///< Why it has stopped, if it has
};

/// A run at one moment.
struct Snapshot {
    enum class Status { running, finished, interrupted, failed };

    Status status = Status::running;
    Clock clock = Clock::stepped;
    unsigned threads = 0;
    std::chrono::system_clock::time_point began{};
    Time graph_time{};
    Time wall_time{};
    bool reached_running = false;  ///< Whether start-up got to its end
    bool is_halting = false;
    bool abandoned = false;  ///< Whether a thread is still inside a node that ignored the request to stop
    std::vector<NodeStatistics> nodes{};
    std::vector<Notice> notices{};
    std::optional<RecordingState> recording{};
};

}  // namespace wrasse
