#pragma once

#include "runtime/commons.hpp"

#include <map>
#include <mutex>

namespace wrasse {

/// A place in the graph, and what the nodes that hold it in turn have said of themselves. Any thread may use it.
struct Seat {
    std::map<std::string, double, std::less<>> read_metrics() const;

    const GraphNode& node;  ///< The graph's own, whose ports every later one takes
    Commons& commons;
    std::atomic<unsigned> tenures = 0;
    std::atomic<Time> expected_end = forever;
    mutable std::mutex mutex{};
    std::map<std::string, double, std::less<>> metrics{};
};

/// One node's life in a seat. A swap or a restart begins another, with a folder of its own so that it overwrites
/// nothing.
class Tenure final : hosting::Surroundings {
public:
    /// Makes the node, and sets its parameters. Throws std::runtime_error with its objection.
    Tenure(Seat& seat, std::shared_ptr<const GraphNode> node);
    /// Stops the node, if nothing else has.
    ~Tenure();

    /// `now` is what the node's clock says throughout, unless it keeps real time.
    wrasse_status dispatch(const wrasse_event& event, std::span<const hosting::Packet> packets, Time now) {
        now_.store(now, std::memory_order_relaxed);
        if (event.kind == WRASSE_START || event.kind == WRASSE_STOP) return start_or_stop(event);
        return performer_->dispatch(event, packets);
    }
    /// Throws std::runtime_error with the node's cause.
    void start(Time now);
    /// After start(). Stops `predecessor`, and takes over its state or else its last messages. Throws
    /// std::runtime_error, and leaves it running, if the state cannot be handed over.
    void succeed(Tenure& predecessor, Succession succession, Time now);

    const std::shared_ptr<const GraphNode>& node() const { return node_; }
    hosting::Effects& effects() { return performer_->effects(); }
    bool is_lost() const { return performer_->is_lost(); }
    Time started_at() const { return started_at_; }

private:
    Time now() const override;
    bool stopping() const override { return seat_.commons.halting; }
    std::string run_record() const override { return seat_.commons.record(); }
    void expect_end(Time time) override { seat_.expected_end = time; }
    void log(wrasse_log_level level, std::string_view text) override;
    void metric(std::string_view name, double value) override;

    std::unique_ptr<Performer> make_performer();
    wrasse_status start_or_stop(const wrasse_event& event);
    wrasse_status signal(wrasse_event_kind kind, Time now, std::span<const std::byte> state = {});

    Seat& seat_;
    const std::shared_ptr<const GraphNode> node_;
    const std::filesystem::path folder_;
    const bool keeps_real_time_;
    std::atomic<Time> now_{};
    Time started_at_{};
    bool is_running_ = false;
    std::unique_ptr<Performer> performer_;
};

}  // namespace wrasse
