#include "runtime/inbox.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wrasse {
namespace {

/// Deep enough to keep a pipeline's stages busy together.
constexpr std::size_t stepped_queue = 8;
/// Shallow, so that a slow node works on fresh data.
constexpr std::size_t live_queue = 2;
/// An observer would rather be complete than fresh.
constexpr std::size_t live_observer_queue = 32;
constexpr std::size_t min_matching_capacity = 64;
/// A driver takes a moment to find its vehicle, which is no cause for a warning.
constexpr Time start_up_grace = std::chrono::seconds{2};
constexpr std::size_t deepening = 256;
/// One event's messages, and those that a feedback delay holds, pass a full queue. This many more is a runaway loop.
constexpr std::size_t max_excess = 100'000;

std::size_t default_capacity(const GraphNode& node, Clock clock) {
    if (clock == Clock::stepped) return stepped_queue;
    return node.declared().role == WRASSE_OBSERVER ? live_observer_queue : live_queue;
}

}  // namespace

Inbox::Inbox(const GraphNode& node, Clock clock, std::function<void(const std::string&)> warn)
    : node_{node}, clock_{clock}, warn_{std::move(warn)} {
    for (const bool latest_values : {true, false}) {
        for (std::uint32_t input = 0; input < node.inputs.size(); ++input) {
            const auto kind = static_cast<wrasse_input_kind>(node.declared().inputs[input].kind);
            const std::optional<Edge>& edge = node.inputs[input];
            if (!edge || (kind == WRASSE_LATEST) != latest_values) continue;
            inlets_.push_back({input, kind, *edge, edge->queue.value_or(default_capacity(node, clock))});
        }
    }
    std::size_t matching_capacity = min_matching_capacity;
    for (Inlet& inlet : inlets_) {
        if (inlet.kind != WRASSE_MATCHED) continue;
        inlet.stream = matched_.size();
        matched_.push_back(&inlet);
        matching_capacity = std::max(matching_capacity, inlet.capacity);
        set_capacity_ = std::max(set_capacity_, inlet.edge.overflow == Overflow::wait ? SIZE_MAX : inlet.capacity);
    }
    if (!matched_.empty()) matcher_.emplace(matched_.size(), node.match_tolerance, matching_capacity);
}

bool Inbox::deliver(Inlet& inlet, Time due, hosting::Packet&& packet) {
    ++inlet.counts.received;
    if (closed_ || (inlet.edge.feedback && due == forever)) {
        ++inlet.counts.unread;
        return true;
    }
    if (clock_ == Clock::live && inlet.kind != WRASSE_TRIGGER) {
        absorb(inlet, {due, std::move(packet)});
        return true;
    }
    while (inlet.edge.overflow != Overflow::wait && is_full(inlet.queue.size(), inlet.capacity, due)) {
        ++inlet.counts.overflowed;
        if (inlet.edge.overflow == Overflow::drop_newest) return true;
        inlet.queue.pop_front();
    }
    inlet.queue.push_back({due, std::move(packet)});
    return inlet.queue.size() <= inlet.capacity + max_excess;
}

bool Inbox::is_full(std::size_t size, std::size_t capacity, Time due) const {
    return clock_ == Clock::live && size >= capacity && (due >= deep_until_ || size - capacity >= deepening);
}

void Inbox::absorb(Inlet& inlet, Delivery delivery) {
    if (inlet.kind == WRASSE_LATEST) {
        inlet.latest = std::move(delivery.packet);
        return;
    }
    std::vector<hosting::Packet> set = matcher_->offer(inlet.stream, std::move(delivery.packet));
    if (matcher_->has_just_starved(inlet.stream)) warn_of_starvation(inlet);
    if (set.empty()) return;
    while (is_full(sets_.size(), set_capacity_, delivery.due)) {
        sets_.pop_front();
        for (Inlet* each : matched_) ++each->counts.overflowed;
    }
    sets_.push_back({delivery.due, std::move(set)});
}

void Inbox::warn_of_starvation(const Inlet& inlet) const {
    std::vector<std::string_view> silent;
    for (const Inlet* each : matched_) {
        if (each != &inlet && !matcher_->has_waiting(each->stream)) silent.emplace_back(name(*each));
    }
    if (silent.empty()) silent.emplace_back("its other inputs");
    warn_(fmt::format("messages on '{}' find nothing of the same time on '{}', so the node is not being called",
                      name(inlet), fmt::join(silent, "', '")));
}

Time Inbox::take_set(std::span<hosting::Packet> messages) {
    Time time = Time::min();
    for (const Inlet* inlet : matched_) {
        messages[inlet->input] = std::move(sets_.front().packets[inlet->stream]);
        time = std::max(time, messages[inlet->input].time());
    }
    sets_.pop_front();
    return time;
}

bool Inbox::take(Inlet& inlet, std::span<hosting::Packet> messages) {
    if (inlet.kind == WRASSE_TRIGGER) {
        messages[inlet.input] = std::move(inlet.queue.front().packet);
    } else {
        absorb(inlet, std::move(inlet.queue.front()));
    }
    inlet.queue.pop_front();
    return inlet.kind == WRASSE_TRIGGER;
}

void Inbox::offer_latest(Time now, std::span<hosting::Packet> messages) {
    for (Inlet& inlet : inlets_) {
        if (inlet.kind != WRASSE_LATEST) return;
        const bool overdue = inlet.latest ? now - inlet.latest.time() > inlet.edge.max_age
                                          : now > std::max(inlet.edge.max_age, start_up_grace);
        if (inlet.latest && !overdue) {
            messages[inlet.input] = inlet.latest;
        } else {
            ++inlet.counts.stale;
        }
        if (overdue && !inlet.said_stale) {
            warn_(fmt::format("'{}' has had nothing new for over {:g} s", name(inlet), to_seconds(inlet.edge.max_age)));
        }
        inlet.said_stale = overdue;
    }
}

void Inbox::close() {
    closed_ = true;
    for (Inlet& inlet : inlets_) {
        inlet.counts.unread += inlet.queue.size() + (inlet.kind == WRASSE_MATCHED ? sets_.size() : 0);
        inlet.queue.clear();
        inlet.latest = {};
    }
    sets_.clear();
    if (matcher_) matcher_->clear();
}

std::vector<InputCounts> Inbox::counts() const {
    std::vector<InputCounts> counts(node_.inputs.size());
    for (const Inlet& inlet : inlets_) counts[inlet.input] = inlet.counts;
    for (const Inlet* inlet : matched_) counts[inlet->input].unmatched = matcher_->dropped(inlet->stream);
    return counts;
}

}  // namespace wrasse
