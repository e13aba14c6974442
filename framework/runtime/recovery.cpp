#include "runtime/recovery.hpp"

#include <algorithm>
#include <utility>

namespace wrasse {
namespace {

using namespace std::chrono_literals;

constexpr Time shortest_wait = 100ms;
constexpr Time longest_wait = 5s;
/// After this long without a failure, the next is a first one again.
constexpr Time probation = 10s;
constexpr int max_fruitless = 8;

}  // namespace

OnError Recovery::after_failure(bool can_skip) {
    const OnError chosen = node_.containment.on_error;
    const OnError policy = chosen == OnError::skip && !can_skip ? OnError::restart : chosen;
    // A camera may come back. A file would fail at the same place for ever.
    const bool is_worth_waiting_for = policy == OnError::restart && node_.pace == WRASSE_LIVE && is_live_;
    if (node_.is_source() && !is_worth_waiting_for && ++fruitless_ >= max_fruitless) return OnError::stop;
    return policy;
}

Time Recovery::back_off(Time now) {
    if (node_.is_source() && !is_live_) return {};  // The stepped clock waits for it, so a wait would only lose data.
    if (now - restarted_at_ > probation) wait_ = {};
    restarted_at_ = now + wait_;
    return std::exchange(wait_, std::clamp(2 * wait_, shortest_wait, longest_wait));
}

}  // namespace wrasse
