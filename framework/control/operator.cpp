#include "control/operator.hpp"

#include "graph/resolved.hpp"
#include "graph/settings.hpp"
#include "host/declarations.hpp"
#include "runtime/run_json.hpp"

#include <fmt/format.h>

namespace wrasse::control {
namespace {

namespace fs = std::filesystem;

/// The thread, the lane and the clock of a seat were chosen for its first node.
void require_same_kind(const GraphNode& seat, const GraphNode& node) {
    const auto require = [&](bool is_same, std::string_view what) {
        if (is_same) return;
        throw WrongCall{
            fmt::format("{} cannot take over '{}' while it runs, as they differ in {}; use --swap in a new run",
                        node.type.name, seat.name, what)};
    };
    require(node.declared().role == seat.declared().role, "their role");
    require(node.declared().flags == seat.declared().flags, "being a source or a control node");
    require(node.pace == seat.pace, "their pace");
    for (std::uint32_t index = 0; index < seat.output_connected.size(); ++index) {
        const char* output = seat.declared().outputs[index].name;
        require(seat.output_connected[index] == 0 || hosting::index_of(hosting::outputs(node.declared()), output),
                fmt::format("having the output '{}'", output));
    }
    for (std::uint32_t index = 0; index < node.inputs.size(); ++index) {
        const wrasse_input& input = node.declared().inputs[index];
        const auto before = hosting::index_of(hosting::inputs(seat.declared()), input.name);
        if (node.inputs[index] && before) {
            require(input.kind == seat.declared().inputs[*before].kind,
                    fmt::format("the kind of the input '{}'", input.name));
        }
    }
}

Json done(const std::string& text) { return {{"done", text}}; }

}  // namespace

Json Operator::answer(const Request& request) {
    using Command = Request::Command;
    if (request.command == Command::status) return status();
    if (request.command == Command::stop) {
        run_.interrupt();
        return done("stopping");
    }
    // A swap can take long, and a supervisor is never swapped, so these need not wait for one.
    if (request.command == Command::arm) return done(arm(request.after_s, request.at_depth));
    if (request.command == Command::disarm) return done(disarm());
    const std::unique_lock lock{changing_, std::chrono::seconds{30}};
    if (!lock) throw WrongCall{"an earlier swap is still waiting for its new node to start"};
    return done(request.command == Command::set ? set(request.target, request.value, request.folder)
                                                : replace(request));
}

Json Operator::status() const {
    const Snapshot snapshot = run_.snapshot();
    Json json = run_json(run_.graph(), run_.options(), snapshot);
    json["folder"] = run_.options().folder;
    for (std::size_t index = 0; Json & node : json["nodes"]) {
        const NodeStatistics& statistics = snapshot.nodes[index++];
        node["metrics"] = statistics.metrics;
        node["adjustable"] = Json::object();
        for (const wrasse_param& param : hosting::params(statistics.node->declared())) {
            // Arming is a command of its own, not a value to edit in passing.
            if ((param.flags & WRASSE_ADJUSTABLE) == 0 || statistics.node->is_critical()) continue;
            node["adjustable"][param.name] = {{"doc", param.doc}, {"requirement", hosting::requirement(param)}};
        }
    }
    return json;
}

std::string Operator::set(const std::string& target, const std::string& value, const fs::path& folder) {
    const std::size_t dot = target.find('.');
    if (dot == std::string::npos)
        throw WrongCall{fmt::format("name the parameter '{}' with its node, as NODE.PARAM", target)};
    const std::size_t seat = seat_of(target.substr(0, dot));
    const std::string param = target.substr(dot + 1);
    const GraphNode node = try_out(seat, run_.occupant(seat)->type, {.sets = {target + '=' + value}, .folder = folder});
    const hosting::Setting& setting =
        node.params.at(hosting::index_of(hosting::params(node.declared()), param).value());
    run_.adjust(seat, param, setting);
    return fmt::format("{}.{} is now {}", node.name, param, spell(setting));
}

std::string Operator::replace(const Request& request) {
    const std::size_t seat = seat_of(request.node);
    const GraphNode& first = run_.graph().nodes[seat];
    if (first.is_critical()) {
        throw WrongCall{fmt::format("'{}' is the vehicle's {}, which cannot be swapped while the graph runs",
                                    first.name, role_name(first.declared()))};
    }
    const NodeType type = load(*run_.occupant(seat), request);
    Overrides overrides{.swaps = {first.path + '=' + type.name}, .folder = request.folder};
    for (const std::string& set : request.sets) {
        const std::string target = set.substr(0, set.find('='));
        const std::size_t dot = target.find('.');
        if (dot != std::string::npos && seat_of(target.substr(0, dot)) != seat) {
            throw WrongCall{fmt::format("--set {}: a swap sets only parameters of '{}'", set, first.name)};
        }
        overrides.sets.push_back(dot == std::string::npos ? first.path + '.' + set : set);
    }
    std::string notes;
    GraphNode node = try_out(seat, type, overrides, &notes);
    require_same_kind(first, node);
    run_.replace(seat, std::move(node), request.is_fresh ? fresh_succession : succession_with_state);
    return fmt::format("'{}' is now {}, from {} (build {:.8}){}", first.name, type.name, type.library->file().string(),
                       type.library->sha256(), notes);
}

/// The plugin's file is read anew, so that a rebuilt one brings its new code.
NodeType Operator::load(const GraphNode& present, const Request& request) const {
    const std::string type = request.type.value_or(present.type.name);
    const std::vector<std::string>& named = request.plugin_paths;
    const std::array choices{std::vector<fs::path>{named.begin(), named.end()},
                             std::vector{present.type.library->file()}, plugin_places_};
    std::vector<std::string> known;
    std::string problems;
    for (const std::vector<fs::path>& places : choices) {
        Catalogue catalogue{places};
        if (catalogue.offers(type)) return catalogue.load(type);
        for (const std::string& problem : catalogue.problems()) problems += '\n' + problem;
        if (&places == &choices.front() && !places.empty() && type == present.type.name) {
            throw WrongCall{fmt::format("there is no {} in {}{}", type, fmt::join(named, ", "), problems)};
        }
        std::ranges::copy(catalogue.names(), std::back_inserter(known));
    }
    throw WrongCall{fmt::format("unknown node type '{}'{}{}", type, suggestion(type, known), problems)};
}

std::string Operator::arm(double delay, double depth) {
    for (const std::string& supervisor : supervisors()) {
        set(supervisor + ".arm_after_s", fmt::format("{}", delay), ".");
        set(supervisor + ".arm_at_depth", fmt::format("{}", depth), ".");
        set(supervisor + ".armed", "true", ".");
    }
    if (delay == 0 && depth == 0) return "armed";
    return fmt::format("armed; it will move{}{}", delay > 0 ? fmt::format(" after {:g} s", delay) : "",
                       depth > 0 ? fmt::format(" once it is {:g} m deep", depth) : "");
}

std::string Operator::disarm() {
    for (const std::string& supervisor : supervisors()) run_.adjust(seat_of(supervisor), "armed", false);
    return "disarmed";
}

std::vector<std::string> Operator::supervisors() const {
    std::vector<std::string> paths;
    for (const GraphNode& node : run_.graph().nodes) {
        if (node.declared().role == WRASSE_SUPERVISOR) paths.push_back(node.path);
    }
    if (paths.empty()) throw WrongCall{"this graph has no supervisor, so there is nothing to arm or disarm"};
    return paths;
}

std::size_t Operator::seat_of(const std::string& node) const {
    if (const auto seat = run_.graph().find(node)) {
        const GraphNode& found = run_.graph().nodes[*seat];
        if (found.is_remote)
            throw WrongCall{fmt::format("'{}' runs on the host {}; change it there", node, found.host)};
        return *seat;
    }
    std::vector<std::string> names;
    for (const GraphNode& each : run_.graph().nodes) {
        if (each.path.ends_with('/' + node))
            throw WrongCall{fmt::format("several nodes are named '{}'; give a path, such as {}", node, each.path)};
        names.push_back(each.name);
    }
    throw WrongCall{fmt::format("unknown node '{}'{}", node, suggestion(node, names))};
}

GraphNode Operator::try_out(std::size_t seat, const NodeType& type, const Overrides& overrides,
                            std::string* notes) const {
    const Graph& graph = run_.graph();
    Json resolved = write_resolved(graph);
    Catalogue catalogue{{}};
    for (std::size_t index = 0; Json & node : resolved["nodes"]) {
        const std::shared_ptr<const GraphNode> present = run_.occupant(index);
        node = write_resolved(graph, graph.nodes[index++], *present);
        catalogue.pin((present->original ? present->original : present)->type);
    }
    catalogue.pin(type);
    const Graph tried = resolve_again(to_text(resolved), "", overrides, catalogue);
    const std::string& path = graph.nodes[seat].path;
    for (const std::string& note : tried.notes) {
        if (notes != nullptr && note.starts_with('\'' + path + '\'')) *notes += '\n' + note;
    }
    return tried.nodes[tried.find(path).value()];
}

}  // namespace wrasse::control
