/// One node in a run: which event it handles next, and what follows from it.
#pragma once

#include "runtime/change.hpp"
#include "runtime/inbox.hpp"
#include "runtime/recovery.hpp"

#include <atomic>
#include <deque>
#include <memory>
#include <vector>

namespace wrasse {

/// Two words, so that it travels in registers: choosing turns is most of the cost of a hop.
struct Turn {
    /// The turn of the inlet with index i is `input + i`. A failed node retires before it restarts; a cue is a change
    /// that has waited for its time.
    enum Kind : std::size_t {
        none,
        start,
        change,
        retire,
        restart,
        produce,
        idle,
        stop,
        end,
        cue,
        timer,
        matched,
        input
    };

    Kind kind = none;
    Time time = forever;

    explicit operator bool() const { return kind != none; }
    bool is_input() const { return kind >= input; }
    std::size_t inlet() const { return kind - input; }
    bool is_last() const { return kind == stop || kind == end; }
    /// Whether on the stepped clock it must wait until nothing earlier can arrive.
    bool awaits_senders() const { return kind >= end && kind != matched; }
};

/// A turn has three steps: begin(), perform() and conclude(). The scheduler's lock is held for every member but
/// perform(), which alone calls the node.
class Station final {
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
    void withhold() { effects_->sent.clear(); }
    void conclude(Time wall);

    /// Makes stopping the next turn, ahead of anything queued.
    void request_stop() { stop_requested_ = true; }
    /// Brings its next timer event forward, on the live clock.
    void nudge(Time wall) { next_tick_ = period_ > Time{} && !finished_ ? std::min(next_tick_, wall) : next_tick_; }
    void request(std::shared_ptr<Change> change);
    /// Refuses the change, unless it has begun.
    void withdraw(const Change& change, const std::string& cause);
    /// Ends the station without a word to the node, which never started or never answered.
    void abandon(Time wall);

    /// The earliest time at which it has something to do, were nothing more to arrive.
    Time own_horizon() const;
    /// The earliest time at which something more can arrive, given the senders' horizons.
    Time arrival_horizon() const;
    /// On the stepped clock, it sends nothing due before this. Kept by Horizons.
    Time horizon{};

    std::size_t index() const { return index_; }
    const GraphNode& node() const { return seat_.node; }
    /// The node that stands there now, after any changes.
    const std::shared_ptr<const GraphNode>& occupant() const { return statistics_.node; }
    Seat& seat() { return seat_; }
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
    Progress progress() const { return {now_, seat_.expected_end}; }
    NodeStatistics statistics() const;
    /// As if each output had just sent its newest message again.
    Deed recall() const;

private:
    struct Reader {
        Station* station;
        Inlet* inlet;
    };
    struct Outlet {
        std::vector<Reader> readers;
        Time last = Time::min();
        hosting::Packet newest{};
    };
    /// The messages that one turn may handle after its first.
    struct Backlog {
        std::vector<Delivery*> waiting;
        std::uint32_t input = 0;
        std::size_t room = 0;  ///< In the fullest of the readers' queues
        std::uint32_t taken = 0;
        std::vector<Time> dues;  ///< Of each message sent before the turn's last call
    };

    // turns.cpp
    Turn earliest() const;
    bool is_settled(Turn turn) const;
    bool has_room(Time time) const;

    // station.cpp
    void gather_messages(Time observed);
    void advance_timer();
    void admit();
    void announce(Time due);
    void deliver(Time last_due);
    void follow_requests();
    void fail(const std::string& cause);
    void finish(Time time);
    void leader_finished(const Station& leader, Time time);
    void notify(Notice::Level level, std::string text);
    Time now() const { return now_.load(std::memory_order_relaxed); }
    void advance(Time time) { now_.store(time, std::memory_order_relaxed); }

    // backlog.cpp
    void reserve_backlog(Inlet& inlet);
    void perform_backlog();
    void conclude_backlog();

    // succession.cpp
    void begin_change();
    bool is_rare() const { return change_ || is_down_ || turn_.kind == Turn::retire; }
    void perform_rare();
    void take_office();
    void conclude_rare(Time wall);
    void conclude_change(Time wall);
    void recover(const std::string& cause);
    void await_restart();
    void install(std::unique_ptr<Tenure>& tenure);

    const std::size_t index_;
    Seat seat_;
    const bool live_;
    const bool is_source_;
    Inbox inbox_;
    std::vector<Station*> leaders_;  ///< The senders, inlet for inlet, come first
    std::vector<Station*> followers_;
    std::vector<Outlet> outlets_;
    bool runs_free_ = false;

    std::atomic<Time> now_{};  ///< For a source, the earliest time that its next observation may have
    Time period_{};
    Time next_tick_ = forever;  ///< While it is down, the time of its restart
    std::uint32_t idle_owed_ = 0;
    std::deque<std::shared_ptr<Change>> changes_;
    std::size_t open_leaders_ = 0;
    Time last_leader_end_{};
    std::optional<Time> end_;
    bool started_ = false;
    bool stop_requested_ = false;
    bool must_retire_ = false;
    bool is_down_ = false;
    bool is_catching_up_ = false;  ///< A new source is passing over what the old one sent
    bool finished_ = false;
    bool held_back_ = false;

    Turn turn_;
    Backlog backlog_;
    wrasse_event event_{};
    std::shared_ptr<Change> change_;
    std::shared_ptr<const GraphNode> changed_;  ///< The node as it will be, if the change is made
    std::vector<hosting::Packet> packets_;
    std::vector<wrasse_message> messages_;
    wrasse_status status_ = WRASSE_OK;
    bool is_heard_ = false;
    bool was_stopping_ = false;
    std::uint64_t turns_ = 0;
    std::uint32_t timing_weight_ = 0;
    std::chrono::steady_clock::time_point began_;
    Time cost_{};
    Time typical_cost_ = std::chrono::milliseconds{1};

    NodeStatistics statistics_;
    Recovery recovery_;
    std::unique_ptr<Tenure> tenure_;  ///< Null while it is down
    hosting::Effects vacancy_;        ///< The effects of a turn that leaves no node behind
    hosting::Effects* effects_;
};

}  // namespace wrasse
