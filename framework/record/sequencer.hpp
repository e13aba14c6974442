#pragma once

#include "runtime/deed.hpp"

#include <map>

namespace wrasse::record {

/// On the stepped clock some nodes run ahead of others, but ROS tools expect a file in order of time. This holds each
/// deed back until no earlier one can come. Causes still come before their effects, which are never due earlier.
class Sequencer {
public:
    /// Passes to `write` every deed that is due by `settled`, or that there is no more room to hold.
    template <class Write>
    void add(Deed deed, Time settled, const Write& write) {
        weight_ += weight_of(deed);
        const Time due = deed.due;
        held_.emplace(due, std::move(deed));
        release(settled, write);
    }

    template <class Write>
    void release(Time settled, const Write& write) {
        while (!held_.empty() && (held_.begin()->first <= settled || weight_ > max_weight)) {
            const auto first = held_.extract(held_.begin());
            weight_ -= weight_of(first.mapped());
            write(first.mapped());
        }
    }

    /// About how much memory a deed keeps in use.
    static std::size_t weight_of(const Deed& deed) {
        std::size_t weight = 2 * sizeof(Deed);
        for (const auto& [output, packet] : deed.sent) weight += packet.weight();
        return weight;
    }

private:
    /// Only a part of the graph that nothing ties to the rest gets this far ahead.
    static constexpr std::size_t max_weight = 256 * megabyte;

    std::multimap<Time, Deed> held_;
    std::size_t weight_ = 0;
};

}  // namespace wrasse::record
