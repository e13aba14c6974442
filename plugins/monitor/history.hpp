#pragma once

#include "message.hpp"

#include <array>
#include <deque>
#include <map>
#include <string_view>

namespace wrasse::monitor {

/// The lines of the plots, in memory that does not grow: each span keeps its own few buckets, which lose no peak.
class History {
public:
    static constexpr std::array<std::chrono::seconds, 3> spans{std::chrono::minutes{1}, std::chrono::minutes{10},
                                                               std::chrono::hours{2}};
    static constexpr int buckets_a_span = 300;

    static bool plots(std::string_view type);

    /// Ignores a type that it does not plot, and a message that is no later than its output's last.
    void add(const Encoded& message);

    /// Counts the changes so far.
    std::uint64_t revision() const { return revision_; }
    /// Each line's newest value, and those of its buckets in spans[span] that changed after the revision `since`, as
    /// [index, lowest, mean, highest]. Angles are in degrees.
    Json lines(std::size_t span, std::uint64_t since) const;

private:
    struct Bucket {
        std::int64_t index = 0;
        double lowest = 0;
        double highest = 0;
        double sum = 0;
        std::uint64_t count = 0;
        std::uint64_t revision = 0;
    };
    struct Line {
        Time time = Time::min();
        double value = 0;
        bool is_target = false;
        std::array<std::deque<Bucket>, spans.size()> buckets{};
    };

    void add(Line& line, Time time, double value, bool is_angle);

    /// By plot, then output.
    std::map<std::pair<std::string_view, std::string>, Line> lines_;
    std::uint64_t revision_ = 0;
};

}  // namespace wrasse::monitor
