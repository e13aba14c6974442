#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>

namespace wrasse::video {

/// Turns the times that frames claim into times that start at 0 and rise strictly, keeping every sound interval.
class Timeline {
public:
    /// A frame that claims no time, or an unsound one, follows the last by `period` (0: by the last sound interval).
    std::int64_t place(std::optional<std::int64_t> claimed, std::int64_t period) {
        std::int64_t interval = 0;
        if (claimed && last_claimed_) {
            if (!__builtin_sub_overflow(*claimed, *last_claimed_, &interval) && interval > 0 && interval <= longest) {
                if (period > 0) count_gap(interval, period);
                last_interval_ = interval;
            } else {
                interval = 0;
                ++repairs_;
            }
        }
        if (interval == 0) interval = period > 0 ? period : last_interval_;
        last_claimed_ = claimed;
        time_ = time_ ? *time_ + interval : 0;
        return *time_;
    }

    /// Says that the next frame's claim has a new origin.
    void splice() { last_claimed_.reset(); }

    /// How many frames claimed a repeated, backward or absurd time.
    std::uint64_t repairs() const { return repairs_; }

    /// How many more frames would have fitted between those that were placed.
    std::uint64_t gaps() const { return gaps_; }

private:
    static constexpr std::int64_t longest = 30 * 86'400 * 1'000'000'000LL;

    /// Three like intervals in a row are no gaps but another frame rate, which a camera may choose in poor light.
    void count_gap(std::int64_t interval, std::int64_t period) {
        if (std::abs(interval - last_interval_) > interval / 8) run_ = {};
        if (++run_.intervals >= 3) {
            gaps_ -= std::exchange(run_.gaps, 0);
            return;
        }
        const std::int64_t gap = std::max<std::int64_t>((interval + period / 4) / period - 1, 0);
        run_.gaps += gap;
        gaps_ += gap;
    }

    struct Run {
        std::uint64_t intervals = 0;
        std::uint64_t gaps = 0;
    };

    std::optional<std::int64_t> time_;
    std::optional<std::int64_t> last_claimed_;
    std::int64_t last_interval_ = 33'333'333;
    std::uint64_t repairs_ = 0;
    std::uint64_t gaps_ = 0;
    Run run_;  ///< Of like intervals, up to the last
};

}  // namespace wrasse::video
