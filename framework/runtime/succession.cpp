/// How a station changes its node, and replaces one that has failed.
#include "graph/settings.hpp"
#include "runtime/station.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wrasse {
namespace {

/// After a swap, the node has this long, and a multiple of the swap's length, to work off what has queued up.
constexpr std::chrono::milliseconds catch_up_time{100};
constexpr int catch_up_factor = 4;

}  // namespace

void Station::request(std::shared_ptr<Change> change) {
    if (finished_) return change->refusal.set_value("it has ended");
    const auto place = std::ranges::upper_bound(changes_, change->at, {}, &Change::at);
    changes_.insert(place, std::move(change));
}

void Station::withdraw(const Change& change, const std::string& cause) {
    const auto found = std::ranges::find(changes_, &change, &std::shared_ptr<Change>::get);
    if (found == changes_.end()) return;
    (*found)->refusal.set_value(cause);
    changes_.erase(found);
}

void Station::begin_change() {
    change_ = std::move(changes_.front());
    changes_.pop_front();
    if (change_->successor) {
        event_.kind = change_->succession;
        changed_ = change_->successor->node();
        return inbox_.deepen_until(forever);
    }
    event_.kind = WRASSE_PARAM;
    event_.index = change_->param;
    GraphNode changed = *statistics_.node;
    changed.params[change_->param] = change_->value;
    changed.given[change_->param] = true;
    changed_ = std::make_shared<GraphNode>(std::move(changed));
}

/// The turns that are more than one event for a running node.
void Station::perform_rare() try {
    const Time now = this->now();
    status_ = WRASSE_OK;
    if (turn_.kind == Turn::retire) {
        status_ = tenure_->dispatch(event_, {}, now);
        vacancy_ = {.sent = std::move(effects_->sent), .timer = Time{}, .state = {}, .failure = {}};
        effects_ = &vacancy_;
        tenure_.reset();
    } else if (turn_.kind == Turn::restart) {
        auto successor = std::make_unique<Tenure>(seat_, statistics_.node);
        successor->start(now);
        install(successor);
    } else if (change_ && change_->successor) {
        if (tenure_) change_->successor->succeed(*tenure_, change_->succession, now);
        install(change_->successor);
    } else if (change_ && tenure_) {
        const wrasse_value value = hosting::as_value(change_->value);
        wrasse_event event = event_;
        event.value = &value;
        status_ = tenure_->dispatch(event, {}, now);
    }
} catch (const std::exception& error) {
    status_ = WRASSE_FAILED;
    effects_->failure = error.what();
}

/// Leaves the old node, if any, in `tenure`.
void Station::install(std::unique_ptr<Tenure>& tenure) {
    std::swap(tenure_, tenure);
    effects_ = &tenure_->effects();
}

/// After a change or a restart has succeeded.
void Station::take_office() {
    if (change_) statistics_.node = changed_;
    if (event_.kind < fresh_succession) return;
    is_down_ = false;
    is_catching_up_ = is_source_;
    // A timer of the same period keeps its phase, so that a control loop does not notice the swap.
    if (!effects_->timer) effects_->timer = Time{};
    if (change_ && period_ > Time{} && effects_->timer == period_) effects_->timer.reset();
}

/// Also for an ordinary turn that has failed.
void Station::conclude_rare(Time wall) {
    if (change_) {
        conclude_change(wall);
    } else if (turn_.kind == Turn::retire) {
        await_restart();
    } else if (status_ == WRASSE_FAILED) {
        started_ && !turn_.is_last() ? recover(effects_->failure) : fail(effects_->failure);
    } else if (turn_.kind == Turn::restart) {
        ++statistics_.restarts;
        notify(Notice::Level::event, "restarted");
    }
}

void Station::conclude_change(Time wall) {
    Change& change = *change_;
    const bool is_swap = event_.kind != WRASSE_PARAM;
    const bool is_refused = status_ == WRASSE_FAILED;
    if (is_swap) inbox_.deepen_until(wall + catch_up_time + catch_up_factor * cost_);
    if (is_refused && (change.undoes || (tenure_ && tenure_->is_lost()))) {
        recover(effects_->failure);
    } else if (is_refused && !is_swap) {
        changes_.push_front(std::make_shared<Change>(
            Change{.param = change.param, .value = statistics_.node->params[change.param], .undoes = true}));
    } else if (!is_refused && is_swap) {
        notify(Notice::Level::event,
               fmt::format("swapped for {} from {}", changed_->type.name, changed_->type.library->file().string()));
    } else if (!is_refused && !change.undoes) {
        notify(Notice::Level::event,
               fmt::format("{} set to {}", changed_->declared().params[change.param].name, spell(change.value)));
    }
    change.refusal.set_value(is_refused ? effects_->failure : "");
    change_.reset();
    changed_.reset();
}

void Station::recover(const std::string& cause) {
    switch (recovery_.after_failure(tenure_ && !tenure_->is_lost())) {
        case OnError::stop:
            return fail(cause);
        case OnError::skip:
            ++statistics_.skipped;
            return notify(Notice::Level::event, "failed, and goes on with the next event: " + cause);
        case OnError::restart:
            if (is_down_) {
                notify(Notice::Level::event, "failed to restart, and will try again: " + cause);
                return await_restart();
            }
            ++statistics_.skipped;
            must_retire_ = true;
            return notify(Notice::Level::event, "failed, and will restart: " + cause);
    }
}

void Station::await_restart() {
    const Time now = live_ ? seat_.commons.wall() : now_.load();
    must_retire_ = false;
    is_down_ = true;
    next_tick_ = seat_.commons.halting ? forever : now + recovery_.back_off(now);
}

}  // namespace wrasse
