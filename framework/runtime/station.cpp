#include "runtime/station.hpp"

#include "runtime/workers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wrasse {
namespace {

/// Far above any run, and far below a time counted from 1970 by mistake.
constexpr Time max_time = std::chrono::years{10};
/// Reading the clock would cost as much as a brief call, so after a node's first calls only a sample is timed.
constexpr std::uint64_t calls_always_timed = 256;
constexpr std::uint32_t timing_stride = 31;

Clock natural_clock(const Graph& graph) {
    return std::ranges::count(graph.nodes, WRASSE_LIVE, &GraphNode::pace) > 0 ? Clock::live : Clock::stepped;
}

}  // namespace

Commons::Commons(Graph resolved, RunOptions chosen)
    : graph{std::move(resolved)},
      options{std::move(chosen)},
      clock{options.clock.value_or(natural_clock(graph))},
      threads{options.threads > 0 ? options.threads : Workers::cores()},
      journal{options.on_notice} {}

Station::Station(std::size_t index, Commons& commons)
    : index_{index},
      node_{commons.graph.nodes[index]},
      commons_{commons},
      live_{commons.clock == Clock::live},
      is_source_{node_.is_source()},
      inbox_{node_, commons.clock, [this](const std::string& text) { log(WRASSE_WARNING, text); }},
      outlets_(node_.declared().output_count),
      packets_(node_.inputs.size()),
      messages_(node_.inputs.size()),
      statistics_{.params = node_.params, .outputs = std::vector<OutputCounts>(outlets_.size())},
      instance_{node_.instantiate(*this, commons.options.seed, commons.threads, commons.options.folder)} {}

void Station::link(std::deque<Station>& stations) {
    std::vector<Station*> sources;
    std::vector<Station*> simulators;
    for (Station& station : stations) {
        const std::span<const Inlet> inlets = station.inbox_.inlets();
        const auto is_feedback = [](const Inlet& inlet) { return inlet.edge.feedback; };
        if (station.is_source_) sources.push_back(&station);
        if (!inlets.empty() && std::ranges::all_of(inlets, is_feedback)) simulators.push_back(&station);
    }
    for (Station& station : stations) {
        for (Inlet& inlet : station.inbox_.inlets()) {
            Station& sender = stations[inlet.edge.node];
            sender.outlets_[inlet.edge.output].readers.push_back({&station, &inlet});
            station.leaders_.push_back(&sender);
            if (!inlet.edge.feedback) ++station.open_leaders_;
        }
        station.runs_free_ = !station.is_source_ && station.open_leaders_ == 0;
        if (station.runs_free_) {
            // A bare timer would otherwise outlive a simulation, and keep its readers alive.
            const std::vector<Station*>& ends_with = sources.empty() && station.leaders_.empty() ? simulators : sources;
            station.leaders_.insert(station.leaders_.end(), ends_with.begin(), ends_with.end());
            station.open_leaders_ = ends_with.size();
            if (!station.live_) station.end_ = station.commons_.options.duration;
        }
        for (Station* leader : station.leaders_) {
            if (leader->followers_.empty() || leader->followers_.back() != &station)
                leader->followers_.push_back(&station);
        }
    }
}

// ---- Choosing the next turn

Turn Station::earliest() const {
    if (finished_) return {};
    const Time now = now_.load(std::memory_order_relaxed);
    if (stop_requested_) return {Turn::stop, std::max(now, horizon)};
    if (!adjustments_.empty()) return {Turn::adjust, now};
    if (is_source_) return {Turn::produce, now};
    if (idle_owed_ > 0 && !live_) return {Turn::idle, now};

    // Of the events of one instant, the first to be offered here wins.
    Turn first;
    const auto offer = [&](Turn turn) {
        if (!first || turn.time < first.time) first = turn;
    };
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
    } else if ((turn.is_input() || turn.kind == Turn::timer || turn.kind == Turn::end) && !is_settled(turn)) {
        return {};
    }
    held_back_ = turn && turn.kind != Turn::end && turn.kind != Turn::stop && !has_room(turn.time);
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

// ---- Taking it

bool Station::begin(Turn turn, Time wall) {
    if (live_ ? !is_source_ : turn.time != forever) advance(live_ ? wall : turn.time);
    event_ = {};
    event_.time = (live_ ? wall : now_.load(std::memory_order_relaxed)).count();
    switch (turn.kind) {
        case Turn::start:
            event_.kind = WRASSE_START;
            break;
        case Turn::adjust:
            event_.kind = WRASSE_PARAM;
            std::tie(event_.index, adjustment_) = std::move(adjustments_.front());
            adjustments_.pop_front();
            statistics_.params[event_.index] = adjustment_;
            break;
        case Turn::produce:
            event_.kind = WRASSE_PRODUCE;
            break;
        case Turn::idle:
            event_.kind = WRASSE_IDLE;
            break;
        case Turn::matched:
            event_.kind = WRASSE_MESSAGE;
            gather_messages(inbox_.take_set(packets_));
            break;
        case Turn::timer:
            event_.kind = WRASSE_TIMER;
            gather_messages(now_);
            advance_timer();
            break;
        case Turn::end:
        case Turn::stop:
            event_.kind = WRASSE_STOP;
            break;
        default:
            Inlet& inlet = inbox_.inlets()[turn.inlet()];
            if (!inbox_.take(inlet, packets_)) return false;
            event_.kind = WRASSE_MESSAGE;
            gather_messages(packets_[inlet.input].time());
    }
    turn_ = turn;
    const std::uint64_t calls = statistics_.calls + statistics_.idle_slices;
    const bool sampled = !live_ && is_brief() && calls >= calls_always_timed;
    timing_weight_ = !sampled ? 1 : calls % timing_stride == 0 ? timing_stride : 0;
    return true;
}

void Station::gather_messages(Time observed) {
    inbox_.offer_latest(now_.load(std::memory_order_relaxed), packets_);
    for (std::size_t input = 0; input < packets_.size(); ++input) {
        const hosting::Packet& packet = packets_[input];
        messages_[input] = packet ? wrasse_message{packet.data(), packet.time().count()} : wrasse_message{};
    }
    event_.inputs = messages_.data();
    event_.time = observed.count();
}

/// A late timer keeps its phase, and does not make up for the ticks that it missed.
void Station::advance_timer() {
    const std::int64_t missed = (now_.load() - next_tick_) / period_;
    statistics_.missed_ticks += missed;
    next_tick_ = later(next_tick_ + missed * period_, period_);
}

void Station::perform() {
    const wrasse_value value = event_.kind == WRASSE_PARAM ? hosting::as_value(adjustment_) : wrasse_value{};
    if (event_.kind == WRASSE_PARAM) event_.value = &value;

    using Stopwatch = std::chrono::steady_clock;
    const auto began = timing_weight_ > 0 ? Stopwatch::now() : Stopwatch::time_point{};
    status_ = instance_->dispatch(event_, packets_);
    if (timing_weight_ > 0) cost_ = Stopwatch::now() - began;

    if (commons_.options.witness) commons_.options.witness(node_, event_, instance_->effects());
    for (hosting::Packet& packet : packets_) packet = {};
}

Time Station::release_time() const {
    Time release{};
    for (const auto& [output, packet] : instance_->effects().sent) {
        if (packet.time() <= max_time) release = std::max(release, packet.time());
    }
    return std::min(release, commons_.options.duration);
}

void Station::conclude(Time wall) {
    hosting::Effects& effects = instance_->effects();
    const Time due = live_ ? wall : std::max(turn_.time, horizon);
    measure();
    if (status_ == WRASSE_FAILED) {
        fail(effects.failure);
    } else {
        started_ = true;
        publish(due);
    }
    effects.sent.clear();

    if (effects.timer) {
        period_ = *std::exchange(effects.timer, std::nullopt);
        next_tick_ = period_ > Time{} ? later(now_, period_) : forever;
        if (is_source_) fail("a source cannot have a timer; a node with no inputs can");
    }
    if (event_.kind == WRASSE_MESSAGE) idle_owed_ = effects.idle_slices;
    if (event_.kind == WRASSE_IDLE && !live_) --idle_owed_;
    if (status_ == WRASSE_RESTING || effects.idle_slices == 0) idle_owed_ = 0;

    const bool nothing_can_happen = runs_free_ && inbox_.inlets().empty() && next_tick_ == forever;
    if (status_ == WRASSE_FINISHED || nothing_can_happen) request_stop();
    if (event_.kind == WRASSE_STOP || !started_) finish(is_source_ && !live_ ? now_.load() : due);
    turn_ = {};
}

void Station::measure() {
    if (event_.kind == WRASSE_IDLE) {
        ++statistics_.idle_slices;
        statistics_.idle_time += cost_ * timing_weight_;
    } else if (event_.kind == WRASSE_MESSAGE || event_.kind == WRASSE_PRODUCE || event_.kind == WRASSE_TIMER) {
        ++statistics_.calls;
        if (timing_weight_ > 0) statistics_.latency.add(cost_, timing_weight_);
    } else {
        return;
    }
    if (timing_weight_ > 0) typical_cost_ = (3 * typical_cost_ + cost_) / 4;
}

void Station::publish(Time due) {
    const Time floor = now_.load(std::memory_order_relaxed);
    Time next_floor = floor;
    for (auto& [output, packet] : instance_->effects().sent) {
        Outlet& outlet = outlets_[output];
        OutputCounts& counts = statistics_.outputs[output];
        const char* name = node_.declared().outputs[output].name;
        if (packet.time() > max_time || packet.time() < -max_time) {
            return fail(fmt::format("it sent the time {:g} s on '{}'; times count from the start of the run",
                                    to_seconds(packet.time()), name));
        }
        const Time earliest_time = is_source_ ? std::max(floor, outlet.last + Time{1}) : outlet.last;
        if (packet.time() < earliest_time) {
            if (counts.retimed++ == 0) {
                log(WRASSE_WARNING,
                    fmt::format("times on '{}' repeat or go back; they are moved forward and counted", name));
            }
            packet = {packet.layout(), packet.data(), earliest_time};
        }
        outlet.last = packet.time();
        if (is_source_) {
            next_floor = std::min(std::max(next_floor, outlet.last + Time{1}), commons_.options.duration);
            if (outlet.last >= commons_.options.duration) continue;
            if (!live_) due = outlet.last;
        }
        ++counts.sent;
        for (const Reader& reader : outlet.readers) {
            const Time arrival = live_ ? due : later(due, reader.inlet->edge.delay);
            hosting::Packet share = &reader == &outlet.readers.back() ? std::exchange(packet, {}) : packet;
            if (!reader.station->inbox_.deliver(*reader.inlet, arrival, std::move(share))) {
                return fail(fmt::format("its messages on '{}' multiply faster than '{}' can take them", name,
                                        reader.station->node_.path));
            }
        }
    }
    if (!is_source_) return;
    advance(next_floor);
    if (next_floor >= commons_.options.duration) request_stop();
}

// ---- Ending

void Station::fail(const std::string& cause) {
    request_stop();
    if (cause == statistics_.failure) return;
    if (!failed()) statistics_.failure = cause;
    commons_.journal.add({Notice::Level::error, node_.path, now(), cause});
}

void Station::abandon(Time wall) { finish(live_ ? wall : horizon); }

void Station::finish(Time time) {
    finished_ = true;
    next_tick_ = forever;
    inbox_.close();
    for (Station* follower : followers_) follower->leader_finished(*this, time);
}

void Station::leader_finished(const Station& leader, Time time) {
    const std::span<const Inlet> inlets = inbox_.inlets();
    for (std::size_t index = 0; index < leaders_.size(); ++index) {
        if (leaders_[index] != &leader || (index < inlets.size() && inlets[index].edge.feedback)) continue;
        last_leader_end_ = std::max(last_leader_end_, time);
        if (--open_leaders_ == 0) end_ = std::min(end_.value_or(forever), last_leader_end_);
    }
}

// ---- Serving the node and the user

void Station::request_adjustment(std::uint32_t param, hosting::Setting value) {
    adjustments_.emplace_back(param, std::move(value));
}

Time Station::now() const {
    return live_ || node_.pace == WRASSE_LIVE ? commons_.wall() : now_.load(std::memory_order_relaxed);
}

void Station::log(wrasse_log_level level, std::string_view text) {
    commons_.journal.add(
        {level == WRASSE_NOTE ? Notice::Level::note : Notice::Level::warning, node_.path, now(), std::string{text}});
}

void Station::metric(std::string_view name, double value) {
    const std::scoped_lock lock{metrics_mutex_};
    metrics_[std::string{name}] = value;
}

NodeStatistics Station::statistics() const {
    NodeStatistics copy = statistics_;
    copy.inputs = inbox_.counts();
    const std::scoped_lock lock{metrics_mutex_};
    copy.metrics = metrics_;
    return copy;
}

}  // namespace wrasse
