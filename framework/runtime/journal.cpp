#include "runtime/journal.hpp"

#include <fmt/core.h>

#include <utility>

namespace wrasse {
namespace {

constexpr std::size_t unthinned_notices = 20;
constexpr std::chrono::seconds thinned_interval{1};
constexpr std::size_t max_kept = 1000;

}  // namespace

void Journal::add(Notice notice) {
    const std::scoped_lock lock{mutex_};
    const bool is_error = notice.level == Notice::Level::error;
    if (!is_error) {
        Speaker& speaker = speakers_[notice.node];
        const auto now = std::chrono::steady_clock::now();
        if (speaker.passed >= unthinned_notices && now - speaker.last < thinned_interval) {
            ++speaker.withheld;
            return;
        }
        if (speaker.withheld > 0) notice.text += fmt::format(" (and {} more not shown)", speaker.withheld);
        speaker = {speaker.passed + 1, 0, now};
    }
    if (listener_) listener_(notice);
    if (is_error || notices_.size() < max_kept) notices_.push_back(std::move(notice));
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
