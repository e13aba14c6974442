#pragma once

#include <wrasse/message.hpp>

#include <map>

namespace wrasse::dds {

/// How long messages spent on the way, beyond the quickest of their writer's. It needs no clocks to agree.
class Lateness {
public:
    /// `written` is on the writer's clock, and `arrived` on ours.
    Time of(std::uint64_t writer, Time written, Time arrived);

private:
    struct Quickest {
        Time difference;  ///< Of the clocks, with the least time on the way
        Time written;     ///< Of the latest message
    };

    std::map<std::uint64_t, Quickest> writers_;
};

}  // namespace wrasse::dds
