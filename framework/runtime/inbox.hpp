/// The messages on their way into one node: its queues, its latest values and its matching.
#pragma once

#include "runtime/matcher.hpp"
#include "runtime/options.hpp"
#include "runtime/statistics.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <span>
#include <vector>

namespace wrasse {

/// `time + delay`, where `forever` stays `forever`.
inline Time later(Time time, Time delay) { return time < forever - delay ? time + delay : forever; }

/// A message has two times. Its own is that of its observation, and is what matching and ages go by. `due` is when it
/// arrives on the run's clock, and is what orders events.
struct Delivery {
    Time due;
    hosting::Packet packet;
};

/// The receiving end of an edge.
struct Inlet {
    std::size_t room() const { return capacity - std::min(capacity, queue.size()); }

    std::uint32_t input;
    wrasse_input_kind kind;
    Edge edge;
    std::size_t capacity;
    std::size_t stream = 0;  ///< In the Matcher
    std::deque<Delivery> queue{};
    hosting::Packet latest{};
    bool said_stale = false;
    InputCounts counts{};
};

/// Not thread-safe: the scheduler's lock guards it.
class Inbox {
public:
    Inbox(const GraphNode& node, Clock clock, std::function<void(const std::string&)> warn);

    /// In the order in which their messages of one instant are taken: latest values first, so that the event of that
    /// instant sees them, then as declared.
    std::span<Inlet> inlets() { return inlets_; }
    std::span<const Inlet> inlets() const { return inlets_; }

    /// Whether a sender whose next event is at `time` must wait for this inlet.
    bool holds_back(const Inlet& inlet, Time time) const {
        // A queue never holds back an event that is not later than all of its messages. So the earliest event in the
        // whole graph can always run, and full queues cannot lock the stepped clock.
        if (clock_ == Clock::stepped) return inlet.queue.size() >= inlet.capacity && inlet.queue.front().due < time;
        return inlet.edge.overflow == Overflow::wait &&
               (inlet.kind == WRASSE_MATCHED ? sets_.size() : inlet.queue.size()) >= inlet.capacity;
    }
    /// Returns false if the queue has outgrown every bound.
    bool deliver(Inlet& inlet, Time due, hosting::Packet&& packet);

    /// Whether a complete set of matched messages is waiting.
    bool has_set() const { return !sets_.empty(); }
    Time set_due() const { return sets_.front().due; }
    /// Fills `messages`, by input, and returns the time of the observation.
    Time take_set(std::span<hosting::Packet> messages);
    /// Returns false, and fills nothing, for a message that only updates a latest value or joins the matching.
    bool take(Inlet& inlet, std::span<hosting::Packet> messages);
    /// Adds the latest values that are young enough at `now`.
    void offer_latest(Time now, std::span<hosting::Packet> messages);

    /// On the live clock, lets the queues grow for what arrives before `time`, so that a pause costs no message.
    void deepen_until(Time time) { deep_until_ = time; }
    /// Counts and frees all that is here or comes later.
    void close();
    std::vector<InputCounts> counts() const;

private:
    struct Set {
        Time due;
        std::vector<hosting::Packet> packets;
    };

    bool is_full(std::size_t size, std::size_t capacity, Time due) const;
    void absorb(Inlet& inlet, Delivery delivery);
    void warn_of_starvation(const Inlet& inlet) const;
    const char* name(const Inlet& inlet) const { return node_.declared().inputs[inlet.input].name; }

    const GraphNode& node_;
    Clock clock_;
    std::function<void(const std::string&)> warn_;
    std::vector<Inlet> inlets_;
    std::vector<Inlet*> matched_;
    std::optional<Matcher> matcher_;
    std::deque<Set> sets_;
    std::size_t set_capacity_ = 0;
    Time deep_until_ = Time::min();
    bool closed_ = false;
};

}  // namespace wrasse
