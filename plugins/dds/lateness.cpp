#include "lateness.hpp"

#include <algorithm>

namespace wrasse::dds {

Time Lateness::of(std::uint64_t writer, Time written, Time arrived) {
    constexpr int drift = 2000;  // Two quartz clocks part by less than one part in this many.
    constexpr std::size_t max_writers = 1024;
    if (writers_.size() == max_writers && !writers_.contains(writer)) writers_.erase(writers_.begin());

    const Time difference = arrived - written;
    Quickest& quickest = writers_.try_emplace(writer, difference, written).first->second;
    // A writer's messages come in order, so a time that falls is a clock that was set back by at least as much.
    const Time passed = written - std::exchange(quickest.written, written);
    quickest.difference = std::min(difference, quickest.difference + (passed < Time{} ? -passed : passed / drift));
    return difference - quickest.difference;
}

}  // namespace wrasse::dds
