/// How a station chooses its next turn.
#include "runtime/station.hpp"

#include <algorithm>

namespace wrasse {

void Station::link(std::deque<Station>& stations) {
    std::vector<Station*> sources;
    std::vector<Station*> simulators;
    for (Station& station : stations) {
        if (station.is_source_ || station.node().stand_in) sources.push_back(&station);
        if (station.node().is_simulator()) simulators.push_back(&station);
    }
    for (Station& station : stations) {
        for (Inlet& inlet : station.inbox_.inlets()) {
            Station& sender = stations[inlet.edge.node];
            sender.outlets_[inlet.edge.output].readers.push_back({&station, &inlet});
            station.leaders_.push_back(&sender);
            if (!inlet.edge.feedback) ++station.open_leaders_;
        }
        station.runs_free_ = !station.is_source_ && station.open_leaders_ == 0;
        if (station.runs_free_ && !station.node().stand_in) {
            // A bare timer would otherwise outlive a simulation, and keep its readers alive.
            const std::vector<Station*>& ends_with = sources.empty() && station.leaders_.empty() ? simulators : sources;
            station.leaders_.insert(station.leaders_.end(), ends_with.begin(), ends_with.end());
            station.open_leaders_ = ends_with.size();
            if (!station.live_) station.end_ = station.seat_.commons.options.duration;
        }
        for (Station* leader : station.leaders_) {
            if (leader->followers_.empty() || leader->followers_.back() != &station)
                leader->followers_.push_back(&station);
        }
    }
}

Turn Station::earliest() const {
    if (finished_) return {};
    const Time now = this->now();
    if (stop_requested_) return {Turn::stop, std::max(now, horizon)};
    if (must_retire_) return {Turn::retire, now};
    if (!changes_.empty() && changes_.front()->at < now) return {Turn::change, now};
    if (is_down_ && next_tick_ <= now) return {Turn::restart, now};
    if (is_source_ && !is_down_) return {Turn::produce, now};
    if (idle_owed_ > 0 && !live_) return {Turn::idle, now};

    // Of the events of one instant, the first to be offered here wins.
    Turn first;
    const auto offer = [&](Turn turn) {
        if (!first || turn.time < first.time) first = turn;
    };
    if (!changes_.empty()) offer({Turn::cue, changes_.front()->at});
    if (inbox_.has_set()) offer({Turn::matched, inbox_.set_due()});
    for (std::size_t kind = Turn::input; const Inlet& inlet : inbox_.inlets()) {
        if (!inlet.queue.empty()) offer({static_cast<Turn::Kind>(kind), inlet.queue.front().due});
        ++kind;
    }
    if (next_tick_ != forever) offer({Turn::timer, next_tick_});
    if (end_) offer({Turn::end, *end_});
    return first;
}

Turn Station::next(Time wall) {
    Turn turn = earliest();
    held_back_ = false;
    if (live_) {
        if (turn.kind == Turn::timer && turn.time > wall) turn = {};
        if (!turn && idle_owed_ > 0 && !finished_) turn = {Turn::idle, wall};
    } else if (turn.awaits_senders() && !is_settled(turn)) {
        return {};
    }
    held_back_ = turn && !turn.is_last() && !has_room(turn.time);
    return held_back_ ? Turn{} : turn;
}

/// Whether nothing can still arrive that should be handled before `turn`.
bool Station::is_settled(Turn turn) const {
    const std::span<const Inlet> inlets = inbox_.inlets();
    for (std::size_t index = 0; index < leaders_.size(); ++index) {
        const Inlet* inlet = index < inlets.size() ? &inlets[index] : nullptr;
        if (leaders_[index]->finished_ || (inlet != nullptr && !inlet->queue.empty())) continue;
        const Time bound = later(leaders_[index]->horizon, inlet != nullptr ? inlet->edge.delay : Time{});
        const bool yields = inlet != nullptr && turn.is_input() && index > turn.inlet();
        const bool loop_is_dead = inlet != nullptr && inlet->edge.feedback && bound == forever;
        if (bound < turn.time || (bound == turn.time && !yields && !loop_is_dead)) return false;
    }
    return true;
}

bool Station::has_room(Time time) const {
    for (const Outlet& outlet : outlets_) {
        for (const auto& [station, inlet] : outlet.readers) {
            if (station->inbox_.holds_back(*inlet, time)) return false;
        }
    }
    return true;
}

Time Station::own_horizon() const { return turn_ && !finished_ ? turn_.time : earliest().time; }

Time Station::arrival_horizon() const {
    Time first = forever;
    if (finished_) return first;
    const std::span<const Inlet> inlets = inbox_.inlets();
    for (std::size_t index = 0; index < leaders_.size(); ++index) {
        first =
            std::min(first, later(leaders_[index]->horizon, index < inlets.size() ? inlets[index].edge.delay : Time{}));
    }
    return first;
}

}  // namespace wrasse
