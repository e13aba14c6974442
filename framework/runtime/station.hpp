/// One node in a run: which event it handles next, and what follows from it.
#pragma once

#include "runtime/inbox.hpp"
#include "runtime/journal.hpp"

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace wrasse {

/// What all the stations of a run share. Any thread may use it.
struct Commons {
    Commons(Graph resolved, RunOptions chosen);

    /// The machine's monotonic clock, from the end of start-up; zero until then.
    Time wall() const { return std::max(Time{}, Time{std::chrono::steady_clock::now() - origin.load()}); }

    const Graph graph;
    const RunOptions options;
    const Clock clock;
    const unsigned threads;
    Journal journal;
    std::function<std::string()> record;
    std::atomic<std::chrono::steady_clock::time_point> origin = std::chrono::steady_clock::time_point::max();
    std::atomic<bool> halting = false;
};

/// Two words, so that it travels in registers: choosing turns is most of the cost of a hop.
struct Turn {
    /// The turn of the inlet with index i is `input + i`.
    enum Kind : std::size_t { none, start, adjust, produce, idle, end, stop, timer, matched, input };

    Kind kind = none;
    Time time = forever;

    explicit operator bool() const { return kind != none; }
    bool is_input() const { return kind >= input; }
    std::size_t inlet() const { return kind - input; }
};

/// A turn has three steps: begin(), perform() and conclude(). The scheduler's lock is held for every member but
/// perform(), which alone calls the node.
class Station final : hosting::Surroundings {
public:
    Station(std::size_t index, Commons& commons);
    /// Wires up a whole graph's stations, given in its order.
    static void link(std::deque<Station>& stations);

    /// The turn that may be taken now, if any. `wall` matters only on the live clock.
    Turn next(Time wall);
    /// Returns false if the turn needs no call to the node, and so is over.
    bool begin(Turn turn, Time wall);
    void perform();
    /// When the messages just produced may leave, on the live clock.
    Time release_time() const;
    /// Discards them, for the run has stopped before their time.
    void withhold() { instance_->effects().sent.clear(); }
    void conclude(Time wall);

    /// Makes stopping the next turn, ahead of anything queued.
    void request_stop() { stop_requested_ = true; }
    void request_adjustment(std::uint32_t param, hosting::Setting value);
    /// Ends the station without a word to the node, which never started or never answered.
    void abandon(Time wall);

    /// The earliest time at which it has something to do, were nothing more to arrive.
    Time own_horizon() const;
    /// The earliest time at which something more can arrive, given the senders' horizons.
    Time arrival_horizon() const;
    /// On the stepped clock, it sends nothing due before this. Kept by Horizons.
    Time horizon{};

    std::size_t index() const { return index_; }
    const GraphNode& node() const { return node_; }
    /// Those that send to it, and for a free-running node the sources, whose end is its end.
    const std::vector<Station*>& leaders() const { return leaders_; }
    const std::vector<Station*>& followers() const { return followers_; }
    /// Whether only feedback, if anything, reaches it, so that no input can end it.
    bool runs_free() const { return runs_free_; }
    bool started() const { return started_; }
    bool finished() const { return finished_; }
    bool failed() const { return !statistics_.failure.empty(); }
    Turn::Kind performing() const { return turn_.kind; }
    /// Whether the last next() found a full queue in the way.
    bool held_back() const { return held_back_; }
    /// Whether its calls are so short that handing one to another thread would cost more than making it.
    bool is_brief() const { return typical_cost_ < std::chrono::microseconds{3}; }
    Time next_tick() const { return next_tick_; }
    Progress progress() const { return {now_, expected_end_}; }
    NodeStatistics statistics() const;

private:
    struct Reader {
        Station* station;
        Inlet* inlet;
    };
    struct Outlet {
        std::vector<Reader> readers;
        Time last = Time::min();
    };

    Time now() const override;
    bool stopping() const override { return commons_.halting; }
    std::string run_record() const override { return commons_.record(); }
    void expect_end(Time time) override { expected_end_ = time; }
    void log(wrasse_log_level level, std::string_view text) override;
    void metric(std::string_view name, double value) override;

    Turn earliest() const;
    bool is_settled(Turn turn) const;
    bool has_room(Time time) const;
    void gather_messages(Time observed);
    void advance_timer();
    void measure();
    void publish(Time due);
    void fail(const std::string& cause);
    void finish(Time time);
    void leader_finished(const Station& leader, Time time);
    void advance(Time time) { now_.store(time, std::memory_order_relaxed); }

    const std::size_t index_;
    const GraphNode& node_;
    Commons& commons_;
    const bool live_;
    const bool is_source_;
    Inbox inbox_;
    std::vector<Station*> leaders_;  ///< The senders, inlet for inlet, come first
    std::vector<Station*> followers_;
    std::vector<Outlet> outlets_;
    bool runs_free_ = false;

    std::atomic<Time> now_{};  ///< For a source, the earliest time that its next observation may have
    Time period_{};
    Time next_tick_ = forever;
    std::uint32_t idle_owed_ = 0;
    std::deque<std::pair<std::uint32_t, hosting::Setting>> adjustments_;
    std::size_t open_leaders_ = 0;
    Time last_leader_end_{};
    std::optional<Time> end_;
    bool started_ = false;
    bool stop_requested_ = false;
    bool finished_ = false;
    bool held_back_ = false;

    Turn turn_;
    wrasse_event event_{};
    hosting::Setting adjustment_;
    std::vector<hosting::Packet> packets_;
    std::vector<wrasse_message> messages_;
    wrasse_status status_ = WRASSE_OK;
    std::uint32_t timing_weight_ = 0;
    Time cost_{};
    Time typical_cost_ = std::chrono::milliseconds{1};

    NodeStatistics statistics_;
    mutable std::mutex metrics_mutex_;
    std::map<std::string, double, std::less<>> metrics_;
    std::atomic<Time> expected_end_ = forever;
    std::unique_ptr<hosting::Instance> instance_;
};

}  // namespace wrasse
