#include "replay/reenactment.hpp"

#include "replay/fields.hpp"
#include "runtime/run_json.hpp"

#include <fmt/core.h>
#include <wrasse/cdr.hpp>

namespace wrasse::replay {
namespace {

using End = Verdict::End;

/// The nodes' clocks say what they said in the run, as they do on the stepped clock.
RunOptions as_recorded(RunOptions options, const Recording& recording) {
    options.folder = std::filesystem::absolute(options.folder);
    options.seed = recording.seed;
    options.threads = recording.threads;
    options.clock = Clock::stepped;
    return options;
}

}  // namespace

Reenactment::Part::Part(const GraphNode& node, Commons& commons)
    : seat{node, commons},
      statistics{.node = std::make_shared<GraphNode>(node),
                 .inputs = std::vector<InputCounts>(node.inputs.size()),
                 .outputs = std::vector<OutputCounts>(node.declared().output_count)},
      last_times(node.declared().output_count, Time::min()) {}

Reenactment::Reenactment(const Recording& recording, Staging& staging, Graph graph, const RunOptions& options)
    : recording_{recording},
      staging_{staging},
      commons_{std::move(graph), as_recorded(options, recording)},
      folder_{options.folder} {
    commons_.record = [this] { return to_text(run_json(commons_.graph, commons_.options, snapshot())); };
    for (const GraphNode& node : commons_.graph.nodes) parts_by_path_[node.path] = &parts_.emplace_back(node, commons_);
}

Snapshot Reenactment::execute() {
    const auto stop_nodes = [&] {
        for (Part& each : parts_) each.tenure.reset();
    };
    commons_.origin = std::chrono::steady_clock::now();
    try {
        play();
    } catch (...) {
        stop_nodes();
        throw;
    }
    verdict_.reached = reached_;
    stop_nodes();
    has_ended_ = true;
    Snapshot last = snapshot();
    folder_.write(commons_.graph, commons_.options, last);
    return last;
}

void Reenactment::play() {
    mcap::Reader reader =
        recording_.read([](const mcap::Channel& channel) { return channel.topic != record::files_topic; });
    std::map<const mcap::Channel*, std::pair<const wrasse_type*, std::uint32_t>> outputs;
    std::uint64_t messages = 0;
    Sent sent;
    while (const std::optional<mcap::Message> message = reader.next()) {
        const mcap::Channel& channel = *message->channel;
        if (!outputs.contains(&channel) && !node_of(channel).empty()) {
            const wrasse_node_type& sender = part(node_of(channel)).seat.node.declared();
            const std::uint32_t output = output_of(channel, sender);
            outputs[&channel] = {sender.outputs[output].type, output};
        }
        if (const auto output = outputs.find(&channel); output != outputs.end()) {
            const auto [type, index] = output->second;
            readable_[messages++] = sent.emplace_back(index, recording_.decode(*message, *type)).second;
        } else if (channel.topic == record::changes_topic) {
            ++changes_met_;
        } else if (channel.topic == record::events_topic) {
            const auto event = cdr::decode<record::Event>(message->data);
            if (is_interrupted_ || event.kind == record::gap) {
                verdict_.end = is_interrupted_ ? End::interrupted : End::gap;
                return;
            }
            reached_ = std::max(reached_.load(), recording_.due(*message));
            if (!reenact(event, std::exchange(sent, {}))) return;
            for (const std::uint64_t released : event.released) readable_.erase(released);
        }
    }
    const bool is_running = std::ranges::any_of(parts_, [](const Part& each) { return each.tenure != nullptr; });
    if (reader.is_cut_off() || is_running) verdict_.end = End::cut_off;
}

Reenactment::Part& Reenactment::part(std::string_view path) {
    const auto found = parts_by_path_.find(path);
    if (found != parts_by_path_.end()) return *found->second;
    throw std::runtime_error{fmt::format("the recording is damaged: its graph has no node '{}'", path)};
}

/// Returns whether it went as recorded.
bool Reenactment::reenact(const record::Event& event, const Sent& recorded) {
    Part& actor = part(event.node.view());
    const GraphNode& node = actor.seat.node;
    for (const auto& [output, packet] : recorded) {
        if (output >= actor.last_times.size())
            throw std::runtime_error{"the recording is damaged: its events are out of order"};
    }
    const bool had_failed = event.status == WRASSE_FAILED;
    // A crash is not repeated. Nor is a failure that came from the disk or the machine.
    const bool is_beyond_repeating =
        event.lost || (had_failed && (event.kind >= fresh_succession || event.kind == WRASSE_START));
    std::optional<std::string> difference;
    if (event.lost) actor.tenure.reset();
    if (node.is_replayable() && !is_beyond_repeating) {
        commons_.halting = event.stopping;
        const bool has_failed = perform(actor, event) == WRASSE_FAILED;
        hosting::Effects nothing;
        hosting::Effects& effects = actor.tenure ? actor.tenure->effects() : nothing;
        const Sent sent = std::exchange(effects.sent, {});
        if (has_failed && !had_failed) {
            difference = fmt::format("'{}' failed, which it did not in the run: {}", node.path,
                                     actor.tenure ? effects.failure : actor.statistics.failure);
        } else if (had_failed && !has_failed && node.declared().role != WRASSE_OBSERVER) {
            difference = fmt::format("'{}' failed in the run, and does not now", node.path);
        } else if (!had_failed) {
            difference = compare(actor, recorded, sent);
        }
        if (event.kind == WRASSE_STOP) actor.tenure.reset();
        ++verdict_.events;
    } else {
        for (const auto& [output, packet] : recorded) ++actor.statistics.outputs[output].sent;
    }
    if (!difference) return true;
    verdict_.end = End::difference;
    verdict_.difference =
        fmt::format("In {}() at {:.6f} s, {}", deed_name(event.kind), to_seconds(Time{event.now}), *difference);
    return false;
}

wrasse_status Reenactment::perform(Part& actor, const record::Event& event) {
    const GraphNode& node = actor.seat.node;
    if (event.kind == WRASSE_START) return succeed(actor, event, node);
    if (event.kind >= fresh_succession)
        return succeed(actor, event, staging_.node(recording_.changes.at(changes_met_ - 1)));
    if (!actor.tenure) return WRASSE_OK;

    std::vector<hosting::Packet> packets(node.inputs.size());
    std::vector<wrasse_message> messages(node.inputs.size());
    for (const record::Reading& reading : event.inputs) {
        const auto input = hosting::index_of(hosting::inputs(node.declared()), reading.input.view());
        if (!input) continue;
        const auto packet = readable_.find(reading.message);
        if (packet == readable_.end() ||
            &packet->second.layout() != &hosting::Layout::of(*node.declared().inputs[*input].type)) {
            throw std::runtime_error{
                fmt::format("the recording is damaged: '{}' reads a message that it lacks", node.path)};
        }
        packets[*input] = packet->second;
        messages[*input] = {packet->second.data(), packet->second.time().count()};
        ++actor.statistics.inputs[*input].received;
    }
    wrasse_event plain{event.kind, 0, event.time, messages.data(), nullptr, nullptr, 0};
    wrasse_value value{};
    if (event.kind == WRASSE_PARAM) {
        const Recording::TimedChange& change = recording_.changes.at(changes_met_ - 1);
        actor.statistics.node = std::make_shared<GraphNode>(staging_.node(change));
        plain.index = hosting::index_of(hosting::params(actor.tenure->node()->declared()), change.param).value();
        value = hosting::as_value(actor.statistics.node->params.at(plain.index));
        plain.value = &value;
    }
    const auto began = std::chrono::steady_clock::now();
    const wrasse_status status = actor.tenure->dispatch(plain, packets, Time{event.now});
    actor.statistics.count(event.kind, std::chrono::steady_clock::now() - began, 1);
    return status;
}

wrasse_status Reenactment::succeed(Part& actor, const record::Event& event, GraphNode node) try {
    auto successor = std::make_unique<Tenure>(actor.seat, std::make_shared<GraphNode>(std::move(node)));
    successor->start(Time{event.time});
    if (actor.tenure) successor->succeed(*actor.tenure, static_cast<Succession>(event.kind), Time{event.now});
    actor.statistics.node = successor->node();
    actor.tenure = std::move(successor);
    return WRASSE_OK;
} catch (const std::runtime_error& error) {
    actor.tenure.reset();
    actor.statistics.failure = error.what();
    return WRASSE_FAILED;
}

std::optional<std::string> Reenactment::compare(Part& actor, const Sent& recorded, const Sent& sent) {
    const GraphNode& node = actor.seat.node;
    for (std::size_t index = 0; index < std::max(recorded.size(), sent.size()); ++index) {
        const std::uint32_t output = (index < recorded.size() ? recorded : sent)[index].first;
        const wrasse_output& port = node.declared().outputs[output];
        std::uint64_t& count = actor.statistics.outputs[output].sent;
        const auto differs = [&](std::string_view how) {
            return fmt::format("message {} of {}.{} {}", count, node.path, port.name, how);
        };
        if (index >= recorded.size()) return differs("is sent, and was not in the run");
        if (index >= sent.size() || sent[index].first != output) return differs("is not sent, and was in the run");

        const hosting::Packet& was = recorded[index].second;
        const hosting::Packet& made = sent[index].second;
        const Time time = actor.last_times[output] = std::max(made.time(), actor.last_times[output]);
        if (time != was.time())
            return differs(fmt::format("had the time {} s and has {} s", to_seconds(was.time()), to_seconds(time)));
        const hosting::Packet is{made.layout(), made.data(), time};
        if (const auto field = first_difference(*port.type, was.data(), is.data()))
            return differs("differs: " + *field);
        ++count;
        ++verdict_.messages;
    }
    return std::nullopt;
}

Snapshot Reenactment::snapshot() const {
    using Status = Snapshot::Status;
    Snapshot snapshot{.status = verdict_.end == End::difference ? Status::failed
                                : is_interrupted_               ? Status::interrupted
                                : has_ended_                    ? Status::finished
                                                                : Status::running,
                      .clock = recording_.clock,
                      .threads = commons_.threads,
                      .began = began_,
                      .graph_time = reached_,
                      .wall_time = commons_.wall(),
                      .reached_running = true,
                      .notices = commons_.journal.notices()};
    for (const Part& each : parts_) snapshot.nodes.emplace_back(each.statistics).metrics = each.seat.read_metrics();
    return snapshot;
}

}  // namespace wrasse::replay
