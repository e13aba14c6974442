#include "replay/open_loop.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wrasse::replay {
namespace {

/// Sends each of one node's recorded messages at the time at which it reached its readers.
class Player final : public Performer {
public:
    Player(const Recording& recording, const std::string& path, const wrasse_node_type& type)
        : recording_{recording},
          type_{type},
          reader_{recording.read([path](const mcap::Channel& channel) { return node_of(channel) == path; })} {}

    wrasse_status dispatch(const wrasse_event& event, std::span<const hosting::Packet> /*packets*/) override try {
        if (event.kind == WRASSE_STOP) return WRASSE_OK;
        if (event.kind == WRASSE_START) next_ = reader_.next();
        const Time now{event.time};
        for (; next_ && recording_.due(*next_) <= now; next_ = reader_.next()) {
            const auto [output, is_new] = outputs_.try_emplace(next_->channel);
            if (is_new) output->second = output_of(*next_->channel, type_);
            effects_.sent.emplace_back(output->second, recording_.decode(*next_, *type_.outputs[output->second].type));
        }
        if (!next_) return WRASSE_FINISHED;
        effects_.timer = recording_.due(*next_) - now;
        return WRASSE_OK;
    } catch (const std::runtime_error& error) {
        effects_.failure = error.what();
        return WRASSE_FAILED;
    }
    hosting::Effects& effects() override { return effects_; }
    wrasse_pace pace() override { return WRASSE_COMPUTED; }

private:
    const Recording& recording_;
    const wrasse_node_type& type_;
    mcap::Reader reader_;
    std::optional<mcap::Message> next_;
    std::map<const mcap::Channel*, std::uint32_t> outputs_;
    hosting::Effects effects_;
};

class Silence final : public Performer {
public:
    wrasse_status dispatch(const wrasse_event& /*event*/, std::span<const hosting::Packet> /*packets*/) override {
        return WRASSE_FINISHED;
    }
    hosting::Effects& effects() override { return effects_; }
    wrasse_pace pace() override { return WRASSE_COMPUTED; }

private:
    hosting::Effects effects_;
};

void play(const Recording& recording, GraphNode& node, bool is_read) {
    node = node.stood_in_for([&recording, path = node.path, type = node.type,
                              is_read](hosting::Surroundings&) -> std::unique_ptr<Performer> {
        if (is_read) return std::make_unique<Player>(recording, path, *type.declared);
        return std::make_unique<Silence>();
    });
}

const GraphNode* namesake(const Graph& graph, const std::string& path) {
    const auto found = std::ranges::find(graph.nodes, path, &GraphNode::path);
    return found == graph.nodes.end() ? nullptr : &*found;
}

bool reads_any(const GraphNode& node, const std::vector<bool>& senders) {
    return std::ranges::any_of(node.inputs,
                               [&](const std::optional<Edge>& edge) { return edge && senders[edge->node]; });
}

}  // namespace

Graph open_loop(const Recording& recording, const Graph& recorded, Graph changed) {
    std::vector<GraphNode>& nodes = changed.nodes;
    const auto can_run = [](const GraphNode& node) { return node.is_replayable() && !node.is_simulator(); };
    std::vector<bool> runs(nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const GraphNode& node = nodes[index];
        const GraphNode* before = namesake(recorded, node.path);
        runs[index] = before == nullptr || node.is_overridden;
        if (runs[index] && (!can_run(node) || (before != nullptr && !can_run(*before)))) {
            throw WrongCall{
                fmt::format("'{}' cannot be changed in a replay, which plays sources, vehicles, simulators and the "
                            "readers of unrecorded nodes "
                            "from the recording",
                            node.name)};
        }
    }
    for (bool spreads = true; spreads;) {
        spreads = false;
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            if (runs[index] || !can_run(nodes[index])) continue;
            if (nodes[index].declared().role == WRASSE_OBSERVER || reads_any(nodes[index], runs))
                runs[index] = spreads = true;
        }
    }
    std::vector<bool> is_read(nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const std::optional<Edge>& edge : nodes[index].inputs) {
            if (edge && runs[index]) is_read[edge->node] = true;
        }
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        if (!runs[index]) play(recording, nodes[index], is_read[index]);
    }
    return changed;
}

void repeat_settings(const Recording& recording, const Graph& recorded, Run& run) {
    for (const Recording::TimedChange& change : recording.changes) {
        const GraphNode* node = namesake(run.graph(), change.node);
        const GraphNode* before = namesake(recorded, change.node);
        if (node == nullptr || before == nullptr || node->type.name != before->type.name) continue;
        const auto param = hosting::index_of(hosting::params(node->declared()), change.param);
        if (!param || node->params[*param] != before->params[*param]) continue;
        if (change.resolved.value("type", "") != node->type.name) continue;
        run.schedule(node - run.graph().nodes.data(), change.param,
                     from_json(change.resolved.at("params").at(change.param)), change.time);
    }
}

}  // namespace wrasse::replay
