#include "isolation/patience.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace wrasse::isolation {
namespace {

using namespace std::chrono_literals;

/// A node that waits for the world asks at least this often whether the run is stopping.
constexpr Time pulse_period = 100ms;
constexpr Time limit_in_halt = 3s;

Time limit_for(std::optional<wrasse_event_kind> event, bool waits_for_world, Time deadline) {
    if (waits_for_world) return deadline + pulse_period;
    const bool routine =
        event == WRASSE_PRODUCE || event == WRASSE_MESSAGE || event == WRASSE_TIMER || event == WRASSE_IDLE;
    return routine ? deadline : std::max<Time>(60s, 10 * deadline);
}

const char* occupation(std::optional<wrasse_event_kind> event) {
    constexpr std::array phrases{
        "taking a parameter", "checking its parameters", "starting",        "restoring its state", "producing",
        "handling a message", "handling its timer",      "doing idle work", "saving its state",    "stopping"};
    return event ? phrases.at(*event) : "loading its plugin";
}

}  // namespace

Patience::Patience(std::optional<wrasse_event_kind> event, wrasse_pace pace, Time deadline)
    : event_{event},
      waits_for_world_{event == WRASSE_PRODUCE && pace != WRASSE_COMPUTED},
      deadline_{std::min<Time>(deadline, std::chrono::years{10})},
      limit_{limit_for(event, waits_for_world_, deadline_)},
      slice_{std::clamp<Time>(deadline_ / 8, 1ms, 50ms)} {}

std::optional<std::string> Patience::runs_out(const Glance& glance) {
    const Time step = std::min(glance.elapsed, 2 * slice_);
    const char state = glance.vitals.state;
    const bool at_work = state == 'R' || state == 'D' || glance.vitals.cpu_ticks != last_.vitals.cpu_ticks;
    const bool flushing = event_ == WRASSE_STOP && at_work;

    waited_ = waits_for_world_ && glance.pulse != last_.pulse ? Time{} : waited_ + step;
    frozen_ = state == 'T' ? frozen_ + step : Time{};
    waited_in_halt_ = glance.halting && !flushing ? waited_in_halt_ + step : Time{};
    last_ = glance;

    const auto hung = [&](Time limit, const char* detail) {
        return fmt::format("it hung while {}: no answer in {:g} s{}", occupation(event_), to_seconds(limit), detail);
    };
    const char* stopped = ", for a signal had stopped its process";
    if (frozen_ >= deadline_) return hung(deadline_, stopped);
    if (waited_ >= limit_) {
        return hung(limit_, state == 'T'       ? stopped
                            : waits_for_world_ ? "; a source that waits must call stopping() every 100 ms"
                                               : "; if it needs longer, raise its deadline_s");
    }
    if (waited_in_halt_ >= limit_in_halt) return hung(limit_in_halt, ", and the run is ending");
    return std::nullopt;
}

}  // namespace wrasse::isolation
