#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace wrasse {

/// Sleeps for `duration`, or until the thread is asked to stop. Returns whether to go on.
inline bool rest(const std::stop_token& stop, std::chrono::nanoseconds duration) {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any{}.wait_for(lock, stop, duration, [] { return false; });
    return !stop.stop_requested();
}

}  // namespace wrasse
