#include "runtime/tenure.hpp"

#include "isolation/child_performer.hpp"
#include "runtime/port_adapter.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wrasse {
namespace {

namespace fs = std::filesystem;

fs::path next_folder(Seat& seat) {
    const unsigned number = ++seat.tenures;
    if (number == 1) return seat.commons.options.folder;
    std::string name = fmt::format("{}.{}", seat.node.name, number);
    std::ranges::replace(name, '/', '.');
    return seat.commons.options.folder / name;
}

}  // namespace

std::map<std::string, double, std::less<>> Seat::read_metrics() const {
    const std::scoped_lock lock{mutex};
    return metrics;
}

Tenure::Tenure(Seat& seat, std::shared_ptr<const GraphNode> node)
    : seat_{seat},
      node_{std::move(node)},
      folder_{next_folder(seat)},
      keeps_real_time_{node_->pace == WRASSE_LIVE || (seat.commons.clock == Clock::live && node_->faces_world())},
      performer_{adapt_ports(make_performer(), *node_, seat.node)} {}

Tenure::~Tenure() {
    if (is_running_) signal(WRASSE_STOP, now_);
    performer_.reset();
    if (std::error_code not_empty; folder_ != seat_.commons.options.folder) fs::remove(folder_, not_empty);
}

std::unique_ptr<Performer> Tenure::make_performer() {
    if (node_->stand_in) return node_->stand_in(*this);
    const Commons& commons = seat_.commons;
    const Containment& containment = node_->containment;
    hosting::Placement placement = node_->placement(commons.options.seed, commons.threads, folder_);
    auto performer = containment.isolate
                         ? perform_in_child(node_->type, std::move(placement), *this,
                                            {commons.options.program, containment.deadline, containment.memory_bytes})
                         : perform_here(node_->declared(), std::move(placement), *this);
    node_->configure(*performer);
    return performer;
}

wrasse_status Tenure::start_or_stop(const wrasse_event& event) {
    is_running_ = false;
    if (event.kind == WRASSE_STOP && is_lost()) return WRASSE_OK;
    if (std::error_code disk_is_full; event.kind == WRASSE_START) fs::create_directory(folder_, disk_is_full);
    const wrasse_status status = performer_->dispatch(event, {});
    is_running_ = event.kind == WRASSE_START && status != WRASSE_FAILED;
    return status;
}

wrasse_status Tenure::signal(wrasse_event_kind kind, Time now, std::span<const std::byte> state) {
    return dispatch({kind, 0, now.count(), nullptr, nullptr, state.data(), state.size()}, {}, now);
}

void Tenure::start(Time now) {
    started_at_ = now;
    if (signal(WRASSE_START, now) == WRASSE_FAILED) throw std::runtime_error{effects().failure};
}

void Tenure::succeed(Tenure& predecessor, Succession succession, Time now) {
    std::vector<std::byte> state;
    if (succession == succession_with_state && predecessor.node_->type.name == node_->type.name) {
        if (predecessor.signal(WRASSE_SAVE, now) == WRASSE_FAILED) {
            throw std::runtime_error{"the old node cannot save its state: " + predecessor.effects().failure};
        }
        state = std::exchange(predecessor.effects().state, {});
    }
    if (!state.empty() && signal(WRASSE_RESTORE, now, state) == WRASSE_FAILED) {
        throw std::runtime_error{"the new node cannot take over the state: " + effects().failure};
    }
    // What a node flushes as it stops is part of any state that it saved, and would be sent twice.
    const auto& last = predecessor.effects().sent;
    if (predecessor.signal(WRASSE_STOP, now) == WRASSE_FAILED) {
        log(WRASSE_WARNING, "the old node failed as it stopped: " + predecessor.effects().failure);
    } else if (state.empty()) {
        effects().sent.insert(effects().sent.begin(), last.begin(), last.end());
    }
}

Time Tenure::now() const { return keeps_real_time_ ? seat_.commons.wall() : now_.load(std::memory_order_relaxed); }

void Tenure::log(wrasse_log_level level, std::string_view text) {
    // A supervisor's warnings are the only account of why a dive went as it did.
    seat_.commons.journal.add(
        {level == WRASSE_NOTE ? Notice::Level::note : Notice::Level::warning, node_->path, now(), std::string{text}},
        level == WRASSE_WARNING && node_->declared().role == WRASSE_SUPERVISOR);
}

void Tenure::metric(std::string_view name, double value) {
    const std::scoped_lock lock{seat_.mutex};
    seat_.metrics[std::string{name}] = value;
}

}  // namespace wrasse
