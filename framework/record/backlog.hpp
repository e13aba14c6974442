#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace wrasse {

/// Carries work from the nodes' threads to one that writes it down. The writer comes for it in its own time, so that
/// adding to it costs no system call.
template <class Item>
class Backlog {
public:
    /// If `waits`, whoever finds it full waits for the writer. Otherwise it is for them to ask first.
    Backlog(std::size_t budget, bool waits) : budget_{budget}, waits_{waits} {}

    /// The share of the budget that is taken. Never 1 or more if it waits.
    double load() {
        std::unique_lock lock{mutex_};
        if (waits_ && weight_ >= budget_) {
            changed_.notify_all();
            changed_.wait(lock, [&] { return weight_ < budget_ || is_closed_; });
        }
        return is_closed_ ? 0 : static_cast<double>(weight_) / static_cast<double>(budget_);
    }

    void add(Item item, std::size_t weight) {
        const std::scoped_lock lock{mutex_};
        if (is_closed_) return;
        items_.emplace_back(std::move(item), weight);
        weight_ += weight;
    }

    /// Passes all that has gathered to `write`, after a short wait. Returns false once it is closed and empty.
    template <class Write>
    bool drain(const Write& write) {
        std::unique_lock lock{mutex_};
        changed_.wait_for(lock, interval, [&] { return is_closed_ || weight_ >= budget_ / 2; });
        const bool is_last = is_closed_;
        std::vector<std::pair<Item, std::size_t>> taken = std::exchange(items_, {});
        lock.unlock();
        for (auto& [item, weight] : taken) {
            write(std::exchange(item, {}));
            const std::scoped_lock relock{mutex_};
            weight_ -= weight;
            changed_.notify_all();
        }
        return !is_last;
    }

    /// Takes nothing more.
    void close() {
        const std::scoped_lock lock{mutex_};
        is_closed_ = true;
        changed_.notify_all();
    }

private:
    static constexpr std::chrono::milliseconds interval{50};

    const std::size_t budget_;
    const bool waits_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::pair<Item, std::size_t>> items_;
    std::size_t weight_ = 0;
    bool is_closed_ = false;
};

}  // namespace wrasse
