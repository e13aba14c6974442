#include "replay/comparison.hpp"

#include "replay/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace wrasse::replay {
namespace {

/// How much later a message can have been recorded than it is replayed: a slow node's lag, or another's lead.
constexpr Time max_lag = std::chrono::seconds{30};

/// Commands and figures, not images or word lists.
bool is_comparable(const hosting::Packet& packet) { return packet.weight() < 1024; }

bool is_running(const Graph& graph, const std::string& path) {
    const auto index = graph.find(path);
    return index && !graph.nodes[*index].stand_in;
}

}  // namespace

Comparison::Comparison(const Recording& recording, const Graph& graph, const std::filesystem::path& folder)
    : recording_{recording},
      graph_{graph},
      reader_{recording.read([&graph](const mcap::Channel& channel) { return is_running(graph, node_of(channel)); })},
      csv_{folder / "comparison.csv"} {
    csv_ << "time_s,output,field,recorded,replayed\n";
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const GraphNode& node = graph.nodes[index];
        for (std::uint32_t output = 0; !node.stand_in && output < node.declared().output_count; ++output) {
            const wrasse_output& port = node.declared().outputs[output];
            tracks_.emplace(std::pair{index, output}, Track{port.type, {node.name + '.' + port.name}});
        }
    }
}

void Comparison::hear(const Deed& deed) try {
    for (const auto& [output, packet] : deed.sent) {
        if (const auto track = tracks_.find({deed.seat, output}); track != tracks_.end() && is_comparable(packet))
            compare(track->second, packet, deed.due);
    }
} catch (const std::runtime_error& error) {
    failure_ = error.what();
}

void Comparison::compare(Track& track, const hosting::Packet& packet, Time due) {
    std::deque<hosting::Packet>& recorded = track.recorded;
    while ((recorded.empty() || recorded.back().time() <= packet.time()) && read_until_ - max_lag <= due && read_next())
        continue;
    // Of several messages of one time, each is held against the next.
    const auto is_passed = [&] {
        return recorded[1].time() <= packet.time() &&
               (recorded[0].time() < packet.time() || track.last == packet.time());
    };
    for (bool may_pass = true; may_pass && recorded.size() > 1 && is_passed();) {
        may_pass = recorded[0].time() < packet.time();
        recorded.pop_front();
    }
    track.last = packet.time();

    Output& output = track.output;
    const bool has_counterpart = !recorded.empty() && recorded.front().time() <= packet.time();
    const std::vector<Number> now = numbers_of(*track.type, packet.data());
    const std::vector<Number> then =
        has_counterpart ? numbers_of(*track.type, recorded.front().data()) : std::vector<Number>{};
    if (now.empty()) return;
    bool differs = recorded.empty();
    for (std::size_t index = 0; index < now.size(); ++index) {
        csv_ << fmt::format("{:.6f},{},{},{},{}\n", to_seconds(packet.time()), output.name, now[index].name,
                            has_counterpart ? fmt::format("{}", then[index].value) : "", now[index].value);
        if (!has_counterpart || then[index].value == now[index].value ||
            (std::isnan(then[index].value) && std::isnan(now[index].value)))
            continue;
        differs = true;
        if (const double gap = std::abs(now[index].value - then[index].value); !(gap <= output.worst)) {
            output.worst = gap;
            output.worst_field = now[index].name;
        }
    }
    ++output.messages;
    if (differs && output.different++ == 0) output.first_difference = packet.time();
}

bool Comparison::read_next() {
    const std::optional<mcap::Message> message = reader_.next();
    if (!message) return false;
    read_until_ = recording_.due(*message);
    const auto [channel, is_new] = channels_.try_emplace(message->channel);
    if (is_new) {
        const std::size_t node = graph_.find(node_of(*message->channel)).value();
        const auto output = find_output(*message->channel, graph_.nodes[node].declared());
        if (output && tracks_.contains({node, *output})) channel->second = &tracks_.at({node, *output});
    }
    if (Track* track = channel->second) {
        hosting::Packet packet = recording_.decode(*message, *track->type);
        if (is_comparable(packet)) track->recorded.push_back(std::move(packet));
    }
    return true;
}

std::vector<Comparison::Output> Comparison::close() {
    if (!csv_.flush()) failure_ = "cannot write comparison.csv";
    if (!failure_.empty()) throw std::runtime_error{failure_};
    std::vector<Output> outputs;
    for (const auto& [port, track] : tracks_) {
        if (track.output.messages > 0) outputs.push_back(track.output);
    }
    return outputs;
}

}  // namespace wrasse::replay
