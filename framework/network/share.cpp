#include "network/share.hpp"

#include "graph/fault.hpp"

#include <wrasse/hosting/hash.hpp>

#include <algorithm>
#include <set>

namespace wrasse::network {
namespace {

/// It is nudged whenever something comes, so its timer only keeps it from ending.
class Receiver final : public Performer {
public:
    Receiver(std::shared_ptr<Mailbox> mailbox, hosting::Surroundings& surroundings)
        : mailbox_{std::move(mailbox)}, surroundings_{surroundings} {}

    wrasse_status dispatch(const wrasse_event& event, std::span<const hosting::Packet> /*packets*/) override {
        if (event.kind == WRASSE_START) effects_.timer = std::chrono::seconds{1};
        const std::scoped_lock lock{mailbox_->mutex};
        std::ranges::move(mailbox_->messages, std::back_inserter(effects_.sent));
        mailbox_->messages.clear();
        if (mailbox_->lost > 0) surroundings_.metric("lost_on_network", static_cast<double>(mailbox_->lost));
        return WRASSE_OK;
    }
    hosting::Effects& effects() override { return effects_; }
    wrasse_pace pace() override { return WRASSE_LIVE; }

private:
    std::shared_ptr<Mailbox> mailbox_;
    hosting::Surroundings& surroundings_;
    hosting::Effects effects_;
};

std::uint64_t plan_of(const Graph& graph, std::uint64_t seed) {
    hosting::Hash hash;
    hash.add(seed);
    for (const GraphNode& node : graph.nodes) {
        hash.add(node.path).add(node.host);
        for (std::size_t input = 0; input < node.inputs.size(); ++input) {
            const std::optional<Edge>& edge = node.inputs[input];
            if (edge) hash.add(graph.sender(*edge)).add(hosting::fingerprint(*node.declared().inputs[input].type));
        }
    }
    return hash.value();
}

}  // namespace

Share::Share(const Graph& whole, std::string host_name, std::uint64_t seed)
    : host{std::move(host_name)}, graph{whole}, plan{plan_of(whole, seed)} {
    const std::vector<std::string> hosts = whole.network.names();
    if (std::ranges::count(hosts, host) == 0) {
        throw WrongCall{fmt::format("--host {}: the graph has no such host{}", host,
                                    hosts.empty() ? R"(; it lists no "hosts")" : suggestion(host, hosts))};
    }

    std::vector<std::shared_ptr<Mailbox>> mailboxes(graph.nodes.size());
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        GraphNode& node = graph.nodes[index];
        if (node.host == host) continue;
        node.is_remote = true;
        const auto mailbox = mailboxes[index] = std::make_shared<Mailbox>();
        // On the control thread, so that busy workers cannot hold back another host's commands.
        node = node.stood_in_for(
            [mailbox](hosting::Surroundings& surroundings) {
                return std::make_unique<Receiver>(mailbox, surroundings);
            },
            WRASSE_CONTROL);
        node.pace = WRASSE_LIVE;
    }
    std::set<Port> exported;
    for (const GraphNode& reader : whole.nodes) {
        for (const std::optional<Edge>& edge : reader.inputs) {
            if (!edge || whole.nodes[edge->node].host == reader.host) continue;
            if (whole.nodes[edge->node].host == host) exported.emplace(edge->node, edge->output);
            if (reader.host != host) continue;
            imports[{edge->node, edge->output}] = mailboxes[edge->node];
            graph.nodes[edge->node].output_connected[edge->output] = 1;
        }
    }
    exports.assign(exported.begin(), exported.end());
}

}  // namespace wrasse::network
