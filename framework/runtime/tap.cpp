#include "runtime/tap.hpp"

#include <algorithm>

namespace wrasse {
namespace {

/// Of each output. Its newest message always stays.
constexpr std::size_t max_waiting_bytes = 4 * megabyte;
constexpr std::size_t max_waiting_messages = 512;

}  // namespace

Tap::Tap(Run& run, const std::vector<Port>& ports) : run_{run} {
    for (const Port& port : ports) queues_[port];
    run.admit(*this);
}

void Tap::hear(const Deed& deed) {
    for (const auto& [output, packet] : deed.sent) {
        const auto found = queues_.find({deed.seat, output});
        if (found == queues_.end()) continue;
        const std::scoped_lock lock{mutex_};
        auto& [packets, weight] = found->second;
        while (!packets.empty() && (weight > max_waiting_bytes || packets.size() == max_waiting_messages)) {
            weight -= packets.front().second.weight();
            packets.pop_front();
        }
        packets.emplace_back(heard_++, packet);
        weight += packet.weight();
        filled_.notify_one();
    }
}

std::optional<std::pair<Port, hosting::Packet>> Tap::take(Time patience) {
    std::unique_lock lock{mutex_};
    const auto has_any = [](const auto& queue) { return !queue.second.packets.empty(); };
    if (!filled_.wait_for(lock, patience, [&] { return std::ranges::any_of(queues_, has_any); })) return std::nullopt;
    const auto first = std::ranges::min_element(queues_, {}, [&](const auto& queue) {
        return has_any(queue) ? queue.second.packets.front().first : UINT64_MAX;
    });
    auto& [packets, weight] = first->second;
    std::pair taken{first->first, std::move(packets.front().second)};
    packets.pop_front();
    weight -= taken.second.weight();
    return taken;
}

}  // namespace wrasse
