#include "control/watcher.hpp"

#include "graph/json.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <wrasse/cdr.hpp>

namespace wrasse::control {
namespace {

/// Of each output. Its newest message always stays.
constexpr std::size_t max_waiting_bytes = 4 * megabyte;
constexpr std::size_t max_waiting_messages = 512;
/// The caller's thread comes for messages this often, so that the nodes' threads never have to wake it.
constexpr int visiting_interval_ms = 20;

}  // namespace

Watcher::Watcher(Run& run, const std::vector<std::string>& outputs) : run_{run} {
    for (const std::string& name : outputs) {
        const std::size_t dot = name.rfind('.');
        const auto node = run.graph().find(name.substr(0, dot));
        const auto output =
            node ? hosting::index_of(hosting::outputs(run.graph().nodes[*node].declared()), name.substr(dot + 1))
                 : std::nullopt;
        if (!node || !output) throw WrongCall{fmt::format("there is no output '{}'", name)};
        queues_[{*node, *output}];
    }
    run.admit(*this);
}

void Watcher::hear(const Deed& deed) {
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
    }
}

std::optional<std::pair<Watcher::Port, hosting::Packet>> Watcher::take() {
    const std::scoped_lock lock{mutex_};
    const auto first = std::ranges::min_element(queues_, {}, [](const auto& queue) {
        return queue.second.packets.empty() ? UINT64_MAX : queue.second.packets.front().first;
    });
    if (first == queues_.end() || first->second.packets.empty()) return std::nullopt;
    auto& [packets, weight] = first->second;
    std::pair taken{first->first, std::move(packets.front().second)};
    packets.pop_front();
    weight -= taken.second.weight();
    return taken;
}

void Watcher::serve(const Connection& connection) {
    std::vector<std::byte> encoded;
    for (pollfd ended{connection.descriptor(), POLLRDHUP, 0}; poll(&ended, 1, visiting_interval_ms) <= 0;) {
        while (const auto taken = take()) {
            const auto& [port, packet] = *taken;
            const GraphNode& node = run_.graph().nodes[port.first];
            const wrasse_output& output = node.declared().outputs[port.second];
            const std::size_t size = cdr::encoded_size(*output.type, packet.data());
            if (encoded.size() < size) encoded.resize(size);
            cdr::encode_into(*output.type, packet.data(), encoded);
            const Json heading{{"output", node.path + '.' + output.name},
                               {"type", output.type->name},
                               {"time", packet.time().count()}};
            if (!connection.send(to_text(heading)) ||
                !connection.send({reinterpret_cast<const char*>(encoded.data()), size}))
                return;
        }
    }
}

}  // namespace wrasse::control
