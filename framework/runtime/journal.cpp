#include "runtime/journal.hpp"

#include <fmt/core.h>

#include <utility>

namespace wrasse {
namespace {

constexpr std::size_t unthinned_notices = 20;
constexpr std::chrono::seconds thinned_interval{1};
constexpr std::size_t max_kept = 1000;

}  // namespace

void Journal::add(Notice notice, bool is_vital) {
    const std::scoped_lock lock{mutex_};
    is_vital = is_vital || notice.level == Notice::Level::error;
    const bool is_event = notice.level == Notice::Level::event;
    if (is_event && events_++ < max_kept) notices_.push_back(notice);
    if (!is_vital && !passes(notice)) return;
    if (listener_) listener_(notice);
    if (is_vital || (!is_event && others_++ < max_kept)) notices_.push_back(std::move(notice));
}

bool Journal::passes(Notice& notice) {
    Speaker& speaker = speakers_[notice.node];
    const auto now = std::chrono::steady_clock::now();
    if (speaker.passed >= unthinned_notices && now - speaker.last < thinned_interval) {
        ++speaker.withheld;
        return false;
    }
    if (speaker.withheld > 0) notice.text += fmt::format(" (and {} more not shown)", speaker.withheld);
    speaker = {speaker.passed + 1, 0, now};
    return true;
}

std::vector<Notice> Journal::notices() const {
    const std::scoped_lock lock{mutex_};
    return notices_;
}

void Journal::close() {
    const std::scoped_lock lock{mutex_};
    listener_ = nullptr;
}

}  // namespace wrasse
