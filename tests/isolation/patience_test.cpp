/// When a child counts as hung, on a clock that the test turns.
#include "isolation/patience.hpp"

#include <gtest/gtest.h>

namespace wrasse::isolation {
namespace {

using namespace std::chrono_literals;

constexpr Time never = 1h;

/// How long the host waits, if it sees `glance` each time.
Time endurance(std::optional<wrasse_event_kind> event, Patience::Glance glance, Time deadline = 2s,
               wrasse_pace pace = WRASSE_COMPUTED) {
    Patience patience{event, pace, deadline};
    glance.elapsed = patience.slice();
    Time waited = glance.elapsed;
    for (const std::uint32_t beat = glance.pulse; waited < never && !patience.runs_out(glance); glance.pulse += beat) {
        waited += glance.elapsed;
    }
    return waited;
}

TEST(Patience, GivesRoutineEventsTheDeadlineAndTheOthersFarLonger) {
    for (const auto event : {WRASSE_MESSAGE, WRASSE_TIMER, WRASSE_IDLE, WRASSE_PRODUCE}) {
        EXPECT_EQ(endurance(event, {.pulse = 1}), 2s);
    }
    for (const auto event : {WRASSE_PARAM, WRASSE_CHECK, WRASSE_START, WRASSE_SAVE, WRASSE_RESTORE, WRASSE_STOP}) {
        EXPECT_EQ(endurance(event, {}), 60s);
        EXPECT_EQ(endurance(event, {}, 30s), 300s);
        EXPECT_EQ(endurance(event, {.vitals = {'T'}}), 2s);
    }
    EXPECT_EQ(endurance(std::nullopt, {}), 60s);
    EXPECT_EQ(endurance(WRASSE_START, {}, Time::max()), never);
}

TEST(Patience, LastsWhileASourceThatWaitsKeepsAskingWhetherToStop) {
    EXPECT_EQ(endurance(WRASSE_PRODUCE, {.pulse = 1}, 2s, WRASSE_LIVE), never);
    EXPECT_EQ(endurance(WRASSE_PRODUCE, {.pulse = 0}, 2s, WRASSE_LIVE), 2100ms);
}

TEST(Patience, IsShortInAHaltExceptWithANodeThatIsFlushing) {
    EXPECT_EQ(endurance(WRASSE_MESSAGE, {.halting = true, .vitals = {'R'}}, 30s), 3s);
    EXPECT_EQ(endurance(WRASSE_PRODUCE, {.halting = true, .pulse = 1}, 30s, WRASSE_LIVE), 3s);
    EXPECT_EQ(endurance(WRASSE_STOP, {.halting = true, .vitals = {'S'}}), 3s);
    EXPECT_EQ(endurance(WRASSE_STOP, {.halting = true, .vitals = {'R'}}), 60s);
    EXPECT_EQ(endurance(WRASSE_STOP, {.halting = true, .vitals = {'D'}}), 60s);
}

TEST(Patience, DoesNotCountTheTimeForWhichTheHostWasSuspended) {
    for (const Time deadline : {10ms, 5000ms}) {
        EXPECT_FALSE(Patience(WRASSE_MESSAGE, WRASSE_COMPUTED, deadline).runs_out({.elapsed = 1h, .halting = true}));
    }
}

}  // namespace
}  // namespace wrasse::isolation
