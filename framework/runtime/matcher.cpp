#include "runtime/matcher.hpp"

#include <algorithm>

namespace wrasse {

void Matcher::Stream::drop_oldest() {
    waiting.pop_front();
    ++dropped;
}

std::vector<hosting::Packet> Matcher::offer(std::size_t stream, hosting::Packet packet) {
    Stream& offered = streams_[stream];
    if (offered.waiting.size() == capacity_) offered.drop_oldest();
    offered.waiting.push_back(std::move(packet));
    ++offered.since_set;

    while (std::ranges::none_of(streams_, [](const Stream& each) { return each.waiting.empty(); })) {
        const auto [oldest, newest] =
            std::ranges::minmax_element(streams_, {}, [](const Stream& each) { return each.waiting.front().time(); });
        if (newest->waiting.front().time() - oldest->waiting.front().time() > tolerance_) {
            oldest->drop_oldest();  // Nothing that the newest stream sends later can be nearer to it.
            continue;
        }
        std::vector<hosting::Packet> set;
        set.reserve(streams_.size());
        for (Stream& each : streams_) {
            set.push_back(std::move(each.waiting.front()));
            each.waiting.pop_front();
            each.since_set = 0;
        }
        return set;
    }
    return {};
}

void Matcher::clear() {
    for (Stream& each : streams_) {
        each.dropped += each.waiting.size();
        each.waiting.clear();
    }
}

}  // namespace wrasse
