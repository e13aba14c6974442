/// How a station works off several waiting messages in one turn.
///
/// Choosing a turn and taking the lock cost more than a brief call does. So on the stepped clock, a brief node with one
/// input is also given the messages that wait behind the first, for as long as each call does nothing but send. It sees
/// the same events, and its readers the same arrivals, as with a turn for each.
#include "runtime/station.hpp"

#include <algorithm>

namespace wrasse {
namespace {

constexpr std::size_t max_backlog = 31;

}  // namespace

/// The deliveries stay in their queue, where they keep their addresses, until the turn is over.
void Station::reserve_backlog(Inlet& inlet) {
    const bool is_watched = is_heard_ || seat_.commons.options.witness;
    if (live_ || !is_brief() || is_watched || inbox_.inlets().size() > 1 || runs_free_ || !changes_.empty()) return;
    backlog_.input = inlet.input;
    backlog_.room = max_backlog + 1;
    for (const Outlet& outlet : outlets_) {
        for (const Reader& reader : outlet.readers) backlog_.room = std::min(backlog_.room, reader.inlet->room());
    }
    const Time last = std::min(next_tick_, end_.value_or(forever));
    for (Delivery& waiting : inlet.queue) {
        if (waiting.due > last || backlog_.waiting.size() + 1 >= backlog_.room) break;
        backlog_.waiting.push_back(&waiting);
    }
}

void Station::perform_backlog() {
    hosting::Packet& packet = packets_[backlog_.input];
    for (Delivery* next : backlog_.waiting) {
        const bool has_only_sent = status_ == WRASSE_OK && !effects_->timer && effects_->idle_slices == 0;
        if (!has_only_sent || effects_->sent.size() >= backlog_.room || seat_.commons.halting) return;
        while (backlog_.dues.size() < effects_->sent.size()) backlog_.dues.push_back(now());
        advance(next->due);
        packet = std::move(next->packet);
        event_.time = packet.time().count();
        messages_[backlog_.input] = {packet.data(), event_.time};
        status_ = tenure_->dispatch(event_, packets_, next->due);
        ++backlog_.taken;
    }
}

/// What remains is to conclude the last call, as if it had been the only one.
void Station::conclude_backlog() {
    std::deque<Delivery>& queue = inbox_.inlets().front().queue;
    for (std::size_t count = 0; count < backlog_.taken; ++count) queue.pop_front();
    turn_.time = now();
    statistics_.calls += backlog_.taken;
    if (timing_weight_ > 0) {
        cost_ /= backlog_.taken + 1;
        timing_weight_ *= backlog_.taken + 1;
    }
    backlog_.waiting.clear();
    backlog_.taken = 0;
}

}  // namespace wrasse
