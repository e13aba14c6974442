#include "graph/graph.hpp"

#include <wrasse/hosting/hash.hpp>

#include <stdexcept>

namespace wrasse {

std::unique_ptr<hosting::Instance> GraphNode::instantiate(hosting::Surroundings& surroundings, std::uint64_t run_seed,
                                                          std::uint32_t threads, const std::string& folder) const {
    hosting::Placement placement{.path = path,
                                 .folder = folder,
                                 .seed = hosting::Hash{}.add(run_seed).add(path).value(),
                                 .run_seed = run_seed,
                                 .threads = threads,
                                 .input_connected = {},
                                 .output_connected = output_connected};
    for (const std::optional<Edge>& edge : inputs) placement.input_connected.push_back(edge ? 1 : 0);

    auto instance = std::make_unique<hosting::Instance>(declared(), std::move(placement), surroundings);
    const auto require = [&](wrasse_status status) {
        if (status == WRASSE_FAILED) throw std::runtime_error{instance->effects().failure};
    };
    for (std::uint32_t index = 0; index < params.size(); ++index) require(instance->set(index, params[index], {}));
    require(instance->dispatch(WRASSE_CHECK, {}));
    return instance;
}

std::string Graph::sender(const Edge& edge) const {
    const GraphNode& node = nodes[edge.node];
    return node.path + '.' + node.declared().outputs[edge.output].name;
}

}  // namespace wrasse
