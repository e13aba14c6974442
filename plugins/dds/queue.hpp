#pragma once

#include <wrasse/message.hpp>

#include <condition_variable>
#include <deque>
#include <mutex>

namespace wrasse::dds {

/// Hands items to another thread, and drops the oldest when that falls behind.
template <class Item>
class Queue {
public:
    explicit Queue(std::size_t capacity) : capacity_{capacity} {}

    void push(Item item) {
        const std::scoped_lock lock{mutex_};
        if (items_.size() == capacity_) {
            items_.pop_front();
            ++dropped_;
        }
        items_.push_back(std::move(item));
        filled_.notify_one();
    }

    /// Waits for the first, though not so long that the thread cannot be stopped.
    std::deque<Item> take_all() {
        std::unique_lock lock{mutex_};
        filled_.wait_for(lock, std::chrono::milliseconds{50}, [this] { return !items_.empty(); });
        return std::exchange(items_, {});
    }

    std::size_t dropped() const {
        const std::scoped_lock lock{mutex_};
        return dropped_;
    }

private:
    const std::size_t capacity_;
    mutable std::mutex mutex_;
    std::condition_variable filled_;
    std::deque<Item> items_;
    std::size_t dropped_ = 0;
};

}  // namespace wrasse::dds
