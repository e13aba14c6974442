#include "control/watch.hpp"

#include "graph/json.hpp"
#include "runtime/tap.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <wrasse/cdr.hpp>

namespace wrasse::control {
namespace {

/// The caller's thread comes for messages this often, so that the nodes' threads never have to wake it.
constexpr int visiting_interval_ms = 20;

Port port_named(const Graph& graph, const std::string& name) {
    const std::size_t dot = name.rfind('.');
    if (const auto node = graph.find(name.substr(0, dot))) {
        const auto output = hosting::index_of(hosting::outputs(graph.nodes[*node].declared()), name.substr(dot + 1));
        if (output) return {*node, *output};
    }
    throw WrongCall{fmt::format("there is no output '{}'", name)};
}

}  // namespace

void watch(Run& run, const std::vector<std::string>& outputs, const Connection& connection) {
    std::vector<Port> ports;
    ports.reserve(outputs.size());
    for (const std::string& name : outputs) ports.push_back(port_named(run.graph(), name));
    Tap tap{run, ports};
    connection.send(to_text({{"done", "watching"}}));

    std::vector<std::byte> encoded;
    for (pollfd ended{connection.descriptor(), POLLRDHUP, 0}; poll(&ended, 1, visiting_interval_ms) <= 0;) {
        while (const auto taken = tap.take()) {
            const auto& [port, packet] = *taken;
            const GraphNode& node = run.graph().nodes[port.first];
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
