#include "rig.hpp"

#include "probes/token.hpp"

#include <wrasse/cdr.hpp>

#include <algorithm>
#include <mutex>
#include <thread>

namespace wrasse::testing {
namespace {

Call describe(const GraphNode& node, const wrasse_event& event, const hosting::Effects& effects) {
    Call call{event.kind, to_seconds(Time{event.time}), {}};
    for (std::uint32_t input = 0; event.inputs != nullptr && input < node.inputs.size(); ++input) {
        const auto* token = static_cast<const probe::Token*>(event.inputs[input].data);
        if (token != nullptr) call.read[node.declared().inputs[input].name] = token->value;
    }
    for (const auto& [output, packet] : effects.sent) {
        call.sent.push_back(cdr::encode(*node.declared().outputs[output].type, packet.data()));
        call.sent_times.push_back(packet.time());
    }
    return call;
}

}  // namespace

std::filesystem::path probe_folder(const std::string& name) { return build_folder() / "tests/probes" / name; }

std::string graph_of(std::string_view nodes) { return fmt::format(R"({{"version": 1, "nodes": {{{}}}}})", nodes); }

std::vector<Call> Outcome::calls_of(const std::string& node, wrasse_event_kind kind) const {
    std::vector<Call> found;
    if (!calls.contains(node)) return found;
    std::ranges::copy_if(calls.at(node), std::back_inserter(found),
                         [&](const Call& call) { return call.kind == kind; });
    return found;
}

std::vector<std::int64_t> Outcome::values(const std::string& node, const std::string& input,
                                          wrasse_event_kind kind) const {
    std::vector<std::int64_t> found;
    for (const Call& call : calls_of(node, kind)) found.push_back(call.read.contains(input) ? call.read.at(input) : -1);
    return found;
}

std::vector<double> Outcome::times(const std::string& node, wrasse_event_kind kind) const {
    std::vector<double> found;
    for (const Call& call : calls_of(node, kind)) found.push_back(call.time);
    return found;
}

std::string Outcome::notices() const {
    std::string lines;
    for (const Notice& notice : snapshot.notices) lines += fmt::format("{}: {}\n", notice.node, notice.text);
    return lines;
}

Graph Rig::resolve_file(std::string_view text, const Overrides& overrides) const {
    write_file(folder / "graph.json", text);
    Catalogue catalogue{plugins};
    return wrasse::resolve(folder / "graph.json", overrides, catalogue);
}

Graph Rig::resolve(std::string_view nodes, const Overrides& overrides) const {
    return resolve_file(graph_of(nodes), overrides);
}

std::string Rig::faults(std::string_view nodes, const Overrides& overrides) const {
    return faults_of_file(graph_of(nodes), overrides);
}

std::string Rig::faults_of_file(std::string_view text, const Overrides& overrides) const {
    try {
        resolve_file(text, overrides);
        return "";
    } catch (const WrongGraph& wrong) {
        std::string lines = wrong.what();
        const std::string prefix = (folder / "").string();
        for (std::size_t at = 0; (at = lines.find(prefix, at)) != std::string::npos;) lines.erase(at, prefix.size());
        return lines;
    }
}

Outcome Rig::run(std::string_view nodes, RunOptions options) {
    Outcome outcome;
    std::mutex mutex;
    std::optional<Run> run;
    options.folder = outcome.folder = folder / std::to_string(runs_++);
    options.program = build_folder() / "bin/wrasse";
    if (keeps_calls) {
        options.witness = [&](const GraphNode& node, const wrasse_event& event, const hosting::Effects& effects) {
            Call call = describe(node, event, effects);
            if (on_call) on_call(*run, node.path, call);
            const std::scoped_lock lock{mutex};
            outcome.calls[node.path].push_back(std::move(call));
        };
    }
    run.emplace(resolve(nodes), options);
    {
        const std::jthread beside{[&] { meanwhile ? meanwhile(*run) : void(); }};
        outcome.snapshot = run->execute();
    }
    for (std::size_t index = 0; index < outcome.snapshot.nodes.size(); ++index) {
        outcome.nodes.emplace(run->graph().nodes[index].path, outcome.snapshot.nodes[index]);
    }
    return outcome;
}

}  // namespace wrasse::testing
