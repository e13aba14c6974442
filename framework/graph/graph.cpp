#include "graph/graph.hpp"

#include <wrasse/hosting/hash.hpp>

#include <algorithm>
#include <stdexcept>

namespace wrasse {

bool GraphNode::is_simulator() const {
    const auto is_feedback = [](const std::optional<Edge>& edge) { return edge && edge->feedback; };
    const auto is_forward = [](const std::optional<Edge>& edge) { return edge && !edge->feedback; };
    return std::ranges::any_of(inputs, is_feedback) && std::ranges::none_of(inputs, is_forward);
}

GraphNode GraphNode::stood_in_for(decltype(stand_in) make, std::uint32_t flags) const {
    const auto shell = std::make_shared<wrasse_node_type>(declared());
    shell->role = WRASSE_ORDINARY;
    shell->flags = flags;
    shell->input_count = shell->param_count = 0;
    return {
        .path = path,
        .name = name,
        .type = {type.name, shell.get(), type.library},
        .output_connected = std::vector<std::uint8_t>(output_connected.size()),
        .is_recorded = is_recorded,
        .host = host,
        .is_remote = is_remote,
        .stand_in = [shell, make = std::move(make)](hosting::Surroundings& surroundings) { return make(surroundings); },
        .original = std::make_shared<GraphNode>(*this)};
}

hosting::Placement GraphNode::placement(std::uint64_t run_seed, std::uint32_t threads,
                                        const std::string& folder) const {
    hosting::Placement placement{.path = path,
                                 .folder = folder,
                                 .seed = hosting::Hash{}.add(run_seed).add(path).value(),
                                 .run_seed = run_seed,
                                 .threads = threads,
                                 .input_connected = {},
                                 .output_connected = output_connected};
    for (const std::optional<Edge>& edge : inputs) placement.input_connected.push_back(edge ? 1 : 0);
    return placement;
}

void GraphNode::configure(Performer& performer) const {
    const auto require = [&](wrasse_status status) {
        if (status == WRASSE_FAILED) throw std::runtime_error{performer.effects().failure};
    };
    for (std::uint32_t index = 0; index < params.size(); ++index) require(performer.set(index, params[index], {}));
    require(performer.signal(WRASSE_CHECK, {}));
}

std::vector<std::string> Network::names() const {
    std::vector<std::string> names(hosts.size());
    std::ranges::transform(hosts, names.begin(), &Host::name);
    return names;
}

std::string Graph::sender(const Edge& edge) const {
    const GraphNode& node = nodes[edge.node];
    return node.path + '.' + node.declared().outputs[edge.output].name;
}

std::optional<std::size_t> Graph::find(std::string_view node) const {
    const auto found =
        std::ranges::find_if(nodes, [&](const GraphNode& each) { return each.path == node || each.name == node; });
    if (found == nodes.end()) return std::nullopt;
    return found - nodes.begin();
}

bool Graph::has(wrasse_role role) const {
    return std::ranges::any_of(nodes, [&](const GraphNode& node) { return node.declared().role == role; });
}

}  // namespace wrasse
