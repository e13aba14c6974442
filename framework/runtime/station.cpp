/// How a station takes a turn.
#include "runtime/station.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wrasse {
namespace {

/// Far above any run, and far below a time counted from 1970 by mistake.
constexpr Time max_time = std::chrono::years{10};
/// Reading the clock would cost as much as a brief call, so after a node's first turns only a sample is timed.
constexpr std::uint64_t turns_always_timed = 256;
constexpr std::uint32_t timing_stride = 31;

}  // namespace

Station::Station(std::size_t index, Commons& commons)
    : index_{index},
      seat_{commons.graph.nodes[index], commons},
      live_{commons.clock == Clock::live},
      is_source_{node().is_source()},
      inbox_{node(), commons.clock, [this](const std::string& text) { notify(Notice::Level::warning, text); }},
      outlets_(node().declared().output_count),
      packets_(node().inputs.size()),
      messages_(node().inputs.size()),
      statistics_{.node = std::make_shared<GraphNode>(node()), .outputs = std::vector<OutputCounts>(outlets_.size())},
      recovery_{node(), live_},
      tenure_{std::make_unique<Tenure>(seat_, statistics_.node)},
      effects_{&tenure_->effects()} {}

bool Station::begin(Turn turn, Time wall) {
    if (live_ ? !is_source_ : turn.time != forever) advance(live_ ? wall : turn.time);
    if (is_down_ && turn.kind == Turn::timer) turn.kind = Turn::restart;
    event_ = {};
    event_.time = (live_ ? wall : now()).count();
    switch (turn.kind) {
        case Turn::start:
            event_.kind = WRASSE_START;
            break;
        case Turn::change:
        case Turn::cue:
            begin_change();
            break;
        case Turn::restart:
            event_.kind = fresh_succession;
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
        case Turn::retire:
            event_.kind = WRASSE_STOP;
            break;
        default:
            Inlet& inlet = inbox_.inlets()[turn.inlet()];
            if (!inbox_.take(inlet, packets_)) return false;
            event_.kind = WRASSE_MESSAGE;
            gather_messages(packets_[inlet.input].time());
    }
    if (is_down_ && event_.kind == WRASSE_MESSAGE) {
        ++statistics_.skipped;
        std::ranges::fill(packets_, hosting::Packet{});
        return false;
    }
    turn_ = turn;
    is_heard_ = !seat_.commons.audience.empty();
    was_stopping_ = seat_.commons.halting.load(std::memory_order_relaxed);
    const bool sampled = ++turns_ > turns_always_timed && !live_ && !is_heard_ && is_brief();
    timing_weight_ = !sampled ? 1 : turns_ % timing_stride == 0 ? timing_stride : 0;
    if (turn.is_input()) reserve_backlog(inbox_.inlets()[turn.inlet()]);
    return true;
}

void Station::gather_messages(Time observed) {
    inbox_.offer_latest(now(), packets_);
    for (std::size_t input = 0; input < packets_.size(); ++input) {
        const hosting::Packet& packet = packets_[input];
        messages_[input] = packet ? wrasse_message{packet.data(), packet.time().count()} : wrasse_message{};
    }
    event_.inputs = messages_.data();
    event_.time = observed.count();
}

/// A late timer keeps its phase, and does not make up for the ticks that it missed.
void Station::advance_timer() {
    const std::int64_t missed = (now() - next_tick_) / period_;
    statistics_.missed_ticks += missed;
    next_tick_ = later(next_tick_ + missed * period_, period_);
}

void Station::perform() {
    if (timing_weight_ > 0) began_ = std::chrono::steady_clock::now();
    if (is_rare()) {
        perform_rare();
    } else {
        status_ = tenure_->dispatch(event_, packets_, now());
        if (!backlog_.waiting.empty()) perform_backlog();
    }
    if (timing_weight_ > 0) cost_ = std::chrono::steady_clock::now() - began_;

    if (const Witness& witness = seat_.commons.options.witness) witness(node(), event_, *effects_);
    if (!is_heard_) std::ranges::fill(packets_, hosting::Packet{});
}

Time Station::release_time() const {
    Time release{};
    for (const auto& [output, packet] : effects_->sent) {
        if (packet.time() <= max_time) release = std::max(release, packet.time());
    }
    return std::min(release, seat_.commons.options.duration);
}

void Station::conclude(Time wall) {
    if (!backlog_.waiting.empty()) conclude_backlog();
    const Time due = live_ ? wall : std::max(turn_.time, horizon);
    const bool has_failed = status_ == WRASSE_FAILED;
    const bool was_rare = is_rare();
    if (statistics_.count(event_.kind, cost_, timing_weight_) && timing_weight_ > 0)
        typical_cost_ = (3 * typical_cost_ + cost_) / 4;
    if (has_failed) effects_->sent.resize(backlog_.dues.size());
    admit();
    if (is_heard_) announce(due);
    deliver(due);
    started_ |= !has_failed;
    if (was_rare && !has_failed) take_office();
    follow_requests();
    if (was_rare || has_failed) conclude_rare(wall);

    const bool nothing_can_happen = runs_free_ && inbox_.inlets().empty() && next_tick_ == forever && !must_retire_;
    if ((status_ == WRASSE_FINISHED && turn_.kind != Turn::retire) || nothing_can_happen) request_stop();
    if (turn_.is_last() || !started_) finish(is_source_ && !live_ ? now() : due);
    turn_ = {};
}

/// Mends the times of the messages sent, and empties those that may not go.
void Station::admit() {
    const Time duration = seat_.commons.options.duration;
    const Time floor = now();
    Time next_floor = floor;
    const auto admits = [&](std::uint32_t output, hosting::Packet& packet) {
        Outlet& outlet = outlets_[output];
        OutputCounts& counts = statistics_.outputs[output];
        const char* name = node().declared().outputs[output].name;
        if (packet.time() > max_time || packet.time() < -max_time) {
            fail(fmt::format("it sent the time {:g} s on '{}'; times count from the start of the run",
                             to_seconds(packet.time()), name));
            return false;
        }
        const Time earliest_time = is_source_ ? std::max(floor, outlet.last + Time{1}) : outlet.last;
        if (packet.time() < earliest_time) {
            if (is_catching_up_) return false;
            if (counts.retimed++ == 0) {
                notify(Notice::Level::warning,
                       fmt::format("times on '{}' repeat or go back; they are moved forward and counted", name));
            }
            packet = {packet.layout(), packet.data(), earliest_time};
        }
        outlet.last = packet.time();
        if (is_source_) {
            is_catching_up_ = false;
            recovery_.note_progress();
            next_floor = std::min(std::max(next_floor, outlet.last + Time{1}), duration);
            if (outlet.last >= duration) return false;
        }
        ++counts.sent;
        return true;
    };
    for (auto& [output, packet] : effects_->sent) {
        if (!admits(output, packet)) packet = {};
    }
    if (!is_source_) return;
    advance(next_floor);
    if (next_floor >= duration) request_stop();
}

void Station::announce(Time due) {
    std::erase_if(effects_->sent, [](const auto& sent) { return !sent.second; });
    const bool is_succession = event_.kind >= fresh_succession && status_ != WRASSE_FAILED;
    const Deed deed{.seat = index_,
                    .node = change_ ? changed_ : statistics_.node,
                    .kind = event_.kind,
                    .param = event_.index,
                    .status = status_,
                    .is_lost = tenure_ && tenure_->is_lost(),
                    .was_stopping = was_stopping_,
                    .time = is_succession ? tenure_->started_at() : Time{event_.time},
                    .now = now_,
                    .due = is_source_ && !live_ && !effects_->sent.empty()
                               ? std::max(due, effects_->sent.front().second.time())
                               : due,
                    .began = began_,
                    .cost = cost_,
                    .inputs = std::exchange(packets_, std::vector<hosting::Packet>(packets_.size())),
                    .sent = effects_->sent};
    for (Audience* audience : seat_.commons.audience) audience->hear(deed);
}

void Station::deliver(Time last_due) {
    for (std::size_t index = 0; index < effects_->sent.size(); ++index) {
        auto& [output, packet] = effects_->sent[index];
        if (!packet) continue;
        Outlet& outlet = outlets_[output];
        Time due = index < backlog_.dues.size() ? backlog_.dues[index] : last_due;
        if (is_source_ && !live_) due = packet.time();
        if (live_ || !is_brief() || outlet.newest) outlet.newest = live_ || !is_brief() ? packet : hosting::Packet{};
        for (const Reader& reader : outlet.readers) {
            const Time arrival = live_ ? due : later(due, reader.inlet->edge.delay);
            hosting::Packet share = &reader == &outlet.readers.back() ? std::exchange(packet, {}) : packet;
            if (!reader.station->inbox_.deliver(*reader.inlet, arrival, std::move(share))) {
                fail(fmt::format("its messages on '{}' multiply faster than '{}' can take them",
                                 node().declared().outputs[output].name, reader.station->node().path));
            }
        }
    }
    effects_->sent.clear();
    backlog_.dues.clear();
}

/// Those for a timer and for idle time.
void Station::follow_requests() {
    if (effects_->timer) {
        period_ = *std::exchange(effects_->timer, std::nullopt);
        next_tick_ = period_ > Time{} ? later(now_, period_) : forever;
        if (is_source_ && period_ > Time{}) fail("a source cannot have a timer; a node with no inputs can");
    }
    if (event_.kind == WRASSE_MESSAGE) idle_owed_ = effects_->idle_slices;
    if (event_.kind == WRASSE_IDLE && !live_) --idle_owed_;
    if (status_ == WRASSE_RESTING || status_ == WRASSE_FAILED || effects_->idle_slices == 0) idle_owed_ = 0;
}

void Station::fail(const std::string& cause) {
    request_stop();
    if (cause == statistics_.failure) return;
    if (!failed()) statistics_.failure = cause;
    notify(Notice::Level::error, cause);
}

void Station::abandon(Time wall) { finish(live_ ? wall : horizon); }

void Station::finish(Time time) {
    finished_ = true;
    next_tick_ = forever;
    inbox_.close();
    while (!changes_.empty()) withdraw(*changes_.front(), "it has ended");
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

void Station::notify(Notice::Level level, std::string text) {
    seat_.commons.journal.add({level, node().path, live_ ? seat_.commons.wall() : now(), std::move(text)});
}

NodeStatistics Station::statistics() const {
    NodeStatistics copy = statistics_;
    copy.inputs = inbox_.counts();
    copy.metrics = seat_.read_metrics();
    return copy;
}

Deed Station::recall() const {
    Deed deed{.seat = index_, .node = statistics_.node, .kind = WRASSE_MESSAGE};
    for (std::uint32_t output = 0; output < outlets_.size(); ++output) {
        if (outlets_[output].newest) deed.sent.emplace_back(output, outlets_[output].newest);
    }
    return deed;
}

}  // namespace wrasse
