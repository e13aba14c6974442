#include "graph/resolve.hpp"

#include "graph/flatten.hpp"
#include "graph/order.hpp"
#include "graph/overrides.hpp"
#include "graph/settings.hpp"
#include "graph/supervision.hpp"
#include "host/declarations.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace wrasse {
namespace {

using namespace hosting;

constexpr Time default_feedback_delay = std::chrono::milliseconds{1};
constexpr Time default_deadline = std::chrono::seconds{5};

/// Half of the machine's, so that a leak in one node cannot starve the rest.
std::uint64_t default_memory_bytes() {
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2 / megabyte * megabyte;
}

/// What a node finds around it when it is only being checked.
struct NoRun final : Surroundings {
    Time now() const override { return {}; }
    bool stopping() const override { return false; }
    std::string run_record() const override { return "{}"; }
    void expect_end(Time /*time*/) override {}
    void log(wrasse_log_level /*level*/, std::string_view /*text*/) override {}
    void metric(std::string_view /*name*/, double /*value*/) override {}
};

template <class Declaration>
std::string suggest(std::string_view unknown, std::span<const Declaration> declared) {
    std::vector<std::string> names;
    for (const Declaration& each : declared) names.emplace_back(each.name);
    return names.empty() ? "; it has none" : suggestion(unknown, names);
}

const Assignment* assignment_of(const OutlineNode& node, const std::string& param) {
    if (const auto given = node.params.find(param); given != node.params.end()) return &given->second;
    return node.defaults && !node.swapped && node.defaults->contains(param) ? &node.defaults->at(param) : nullptr;
}

/// A type's name begins with its plugin's, so a plugin that is missing whole can be told from a slip of the pen.
std::string advice_on_type(const std::string& type, const std::vector<std::string>& offered) {
    const std::string plugin = type.substr(0, type.find('.'));
    const auto is_its = [&](const std::string& other) { return other.starts_with(plugin + '.'); };
    std::string nearest = suggestion(type, offered);
    if (plugin == type || nearest.ends_with('?')) return nearest;
    if (std::ranges::any_of(offered, is_its)) {
        return fmt::format("{}, unless a part of the plugin is not installed (packages wrasse-{}-*)", nearest, plugin);
    }
    return fmt::format("; install the plugin '{0}' (package wrasse-{0}), or give its folder with --plugin-path",
                       plugin);
}

/// Builds the Graph's nodes beside the flat outline's, index for index, and orders them last.
class Resolver {
public:
    Resolver(Graph& graph, FlatOutline flat, Catalogue& catalogue, Faults& faults)
        : graph_{graph}, flat_{std::move(flat)}, catalogue_{catalogue}, faults_{faults}, senders_(flat_.nodes.size()) {}

    void run() {
        add_nodes();
        for (std::size_t index = 0; index < flat_.nodes.size(); ++index) connect(index);
        for (const Connection& boundary : flat_.boundaries) {
            if (!spared_.contains({boundary.node, boundary.output})) find_sender(boundary);
        }
        for (std::size_t index = 0; index < flat_.nodes.size(); ++index) configure(index);
        const auto groups = components(senders_);
        for (const std::vector<std::size_t>& group : groups) refuse_cycle(group);
        faults_.throw_if_any();
        for (std::size_t index = 0; index < flat_.nodes.size(); ++index) refuse_bypass(index);
        faults_.throw_if_any();
        reorder(groups);
    }

private:
    void add_nodes() {
        std::map<std::string, int> namesakes;
        for (const FlatNode& flat : flat_.nodes) ++namesakes[flat.outline->own_name()];
        for (const FlatNode& flat : flat_.nodes) {
            index_of_path_[flat.path] = graph_.nodes.size();
            const std::string name = namesakes[flat.outline->own_name()] == 1 ? flat.outline->own_name() : flat.path;
            GraphNode& node = graph_.nodes.emplace_back(GraphNode{flat.path, name, find_type(*flat.outline)});
            if (node.type.declared == nullptr) continue;
            node.inputs.resize(node.declared().input_count);
            node.output_connected.resize(node.declared().output_count);
            node.match_tolerance = flat.outline->match_tolerance;
            node.is_overridden = flat.outline->swapped ||
                                 std::ranges::any_of(flat.outline->params,
                                                     [](const auto& param) { return param.second.from_command_line; });
            node.is_recorded = flat.outline->is_recorded;
            contain(node, flat);
            place(node, flat);
        }
    }

    void contain(GraphNode& node, const FlatNode& flat) {
        const ContainmentOptions& options = flat.containment;
        const bool isolate = options.isolate.value_or(false);
        node.containment = {options.on_error.value_or(isolate ? OnError::restart : OnError::stop), isolate,
                            options.deadline.value_or(default_deadline),
                            options.memory_bytes.value_or(default_memory_bytes())};
        const ContainmentOptions& own = flat.outline->containment;
        if (!isolate && (own.deadline || own.memory_bytes)) {
            faults_.add(flat.outline->place, R"("deadline_s" and "memory_mb" of '{}' need "isolate": true)", node.path);
        }
        if (node.is_critical() && (isolate || node.containment.on_error != OnError::stop)) {
            faults_.add(
                flat.outline->place,
                R"('{}' is the vehicle's {}, whose failure must stop the run; it takes neither "isolate" nor "on_error")",
                node.path, role_name(node.declared()));
        }
    }

    void place(GraphNode& node, const FlatNode& flat) {
        const std::vector<std::string> hosts = graph_.network.names();
        node.host = flat.host.empty() && !hosts.empty() ? hosts.front() : flat.host;
        node.is_remote = flat.outline->is_remote;
        if (node.host.empty() || std::ranges::count(hosts, node.host) > 0) return;
        faults_.add(flat.outline->place, "'{}' is on the unknown host '{}'{}", node.path, node.host,
                    hosts.empty() ? R"(; list it in the graph's "hosts")" : suggestion(node.host, hosts));
    }

    NodeType find_type(const OutlineNode& node) {
        if (node.type.empty()) return {};
        if (node.type.ends_with(".json")) {
            faults_.add(node.type_place, R"(include a graph file with "graph", not "type")");
        } else if (!catalogue_.offers(node.type)) {
            faults_.add(node.type_place, "unknown node type '{}'{}", node.type,
                        advice_on_type(node.type, catalogue_.names()));
        } else {
            try {
                return catalogue_.load(node.type);
            } catch (const std::runtime_error& error) {
                faults_.add(node.type_place, "{}", error.what());
            }
        }
        return {};
    }

    /// Nothing if the sender is faulty, which has been reported by the time this returns.
    std::optional<Edge> find_sender(const Connection& connection) {
        if (connection.node.empty()) return std::nullopt;
        const std::size_t index = index_of_path_.at(connection.node);
        const GraphNode& sender = graph_.nodes[index];
        if (sender.type.declared == nullptr) return std::nullopt;
        if (const auto output = index_of(outputs(sender.declared()), connection.output)) return Edge{index, *output};
        faults_.add(connection.place, "'{}' ({}) has no output '{}'{}", sender.path, sender.type.name,
                    connection.output, suggest(connection.output, outputs(sender.declared())));
        return std::nullopt;
    }

    /// An optional input does without an output that a swap has taken away.
    bool is_spared_by_swap(const Connection& connection, const GraphNode& reader) {
        if (connection.node.empty() || reader.type.declared == nullptr) return false;
        const std::size_t index = index_of_path_.at(connection.node);
        const GraphNode& sender = graph_.nodes[index];
        const auto input = index_of(inputs(reader.declared()), connection.name);
        if (!flat_.nodes[index].outline->swapped || sender.type.declared == nullptr || !input ||
            reader.declared().inputs[*input].optional == 0 || index_of(outputs(sender.declared()), connection.output)) {
            return false;
        }
        graph_.notes.push_back(fmt::format("'{}' ({}) has no output '{}', so {}.{} does without", sender.path,
                                           sender.type.name, connection.output, reader.path, connection.name));
        spared_.emplace(connection.node, connection.output);
        return true;
    }

    void connect(std::size_t index) {
        const FlatNode& flat = flat_.nodes[index];
        GraphNode& node = graph_.nodes[index];
        for (const Connection& connection : flat.inputs) {
            if (is_spared_by_swap(connection, node)) continue;
            const std::optional<Edge> edge = find_sender(connection);
            if (node.type.declared != nullptr) {
                const auto input = find_input(flat, node, connection.name, connection.place);
                if (!input) continue;
                if (edge) node.inputs[*input] = join(*edge, connection, node, node.declared().inputs[*input]);
                if (edge && !graph_.nodes[edge->node].is_recorded) node.reads_unrecorded = true;
            }
            if (!connection.node.empty() && !connection.feedback) {
                senders_[index].push_back(index_of_path_.at(connection.node));
            }
        }
        if (node.type.declared == nullptr) return;
        for (const auto& [name, boundary] : flat.unfed) find_input(flat, node, name, flat.outline->place);
        for (const wrasse_input& input : inputs(node.declared())) {
            if (input.optional != 0 || std::ranges::count(flat.inputs, input.name, &Connection::name) > 0) continue;
            const auto unfed = flat.unfed.find(input.name);
            faults_.add(flat.outline->place, "the input '{}' of '{}' is not connected; {}", input.name, node.path,
                        unfed != flat.unfed.end() ? fmt::format("it reads {}, which nothing feeds", unfed->second)
                                                  : fmt::format(R"(add "in": {{"{}": "NODE.OUTPUT"}})", input.name));
        }
    }

    std::optional<std::uint32_t> find_input(const FlatNode& flat, const GraphNode& node, const std::string& name,
                                            const Place& place) {
        const auto input = index_of(inputs(node.declared()), name);
        if (!input)
            lacks(node, "input", name, flat.outline->swapped || flat.outline->defaults, place,
                  suggest(name, inputs(node.declared())));
        return input;
    }

    /// What the file gave to a node's former type is no fault after a swap.
    void lacks(const GraphNode& node, const char* what, const std::string& name, bool left_by_swap, const Place& place,
               const std::string& hint) {
        const std::string lack = fmt::format("'{}' ({}) has no {} '{}'", node.path, node.type.name, what, name);
        if (left_by_swap) {
            graph_.notes.push_back(lack + ", so the swap leaves it out");
        } else {
            faults_.add(place, "{}{}", lack, hint);
        }
    }

    Edge join(Edge edge, const Connection& connection, const GraphNode& reader, const wrasse_input& input) {
        GraphNode& sender = graph_.nodes[edge.node];
        sender.output_connected[edge.output] = 1;
        const wrasse_type& sent = *sender.declared().outputs[edge.output].type;
        const auto refuse_if = [&](bool wrong, std::string_view cause) {
            if (wrong) faults_.add(connection.place, "{}.{} {}", reader.path, input.name, cause);
        };
        if (std::string_view{sent.name} != input.type->name) {
            refuse_if(true, fmt::format("takes {}, but {} sends {}", input.type->name, graph_.sender(edge), sent.name));
        } else if (fingerprint(sent) != fingerprint(*input.type)) {
            refuse_if(true, fmt::format("and {} give {} different fields; rebuild {} and {} with one definition",
                                        graph_.sender(edge), sent.name, reader.type.library->file().string(),
                                        sender.type.library->file().string()));
        }

        edge.queue = connection.queue;
        edge.overflow = connection.overflow.value_or(Overflow::drop_oldest);
        edge.feedback = connection.feedback;
        edge.delay = edge.feedback ? connection.delay.value_or(default_feedback_delay) : Time{};
        edge.max_age = connection.max_age.value_or(Time{input.max_age});
        refuse_if(connection.delay && !edge.feedback, R"(has "delay_s", which needs "feedback": true)");
        refuse_if(connection.max_age && input.kind != WRASSE_LATEST,
                  R"(is no latest-value input, so it takes no "max_age_s")");
        refuse_if(connection.overflow && input.kind == WRASSE_LATEST,
                  R"(keeps only the latest value, so it takes no "policy")");
        refuse_if(edge.overflow == Overflow::drop_newest && input.kind == WRASSE_MATCHED,
                  "is matched by time, so its policy is drop_oldest or wait");
        refuse_if(edge.overflow == Overflow::wait && edge.feedback, "is feedback, where waiting could lock the loop");
        return edge;
    }

    void configure(std::size_t index) {
        const OutlineNode& outline = *flat_.nodes[index].outline;
        GraphNode& node = graph_.nodes[index];
        if (node.type.declared == nullptr) return;
        const auto declared = params(node.declared());
        for (const auto& [name, assignment] : outline.params) {
            if (index_of(declared, name)) continue;
            lacks(node, "parameter", name, (outline.swapped || outline.defaults) && !assignment.from_command_line,
                  assignment.place, suggest(name, declared));
        }
        for (const wrasse_param& param : declared) {
            node.given.push_back(outline.params.contains(param.name));
            if (const Assignment* assignment = assignment_of(outline, param.name)) {
                if (auto value = resolve_setting(param, *assignment, node.path, faults_)) node.params.push_back(*value);
            } else if ((param.flags & WRASSE_REQUIRED) == 0) {
                node.params.push_back(default_of(param));
            } else {
                faults_.add(outline.place,
                            R"('{0}' needs its parameter '{1}'; add it to "params" or pass --set {0}.{1}=VALUE)",
                            node.name, param.name);
            }
        }
        if (node.params.size() < declared.size()) return;
        try {
            NoRun surroundings;
            const auto performer = perform_here(node.declared(), node.placement(0, 1, ""), surroundings);
            node.configure(*performer);
            node.pace = performer->pace();
        } catch (const std::runtime_error& objection) {
            faults_.add(outline.place, "'{}': {}", node.path, objection.what());
        }
    }

    void refuse_cycle(const std::vector<std::size_t>& group) {
        const std::size_t first = group.front();
        if (group.size() == 1 && std::ranges::count(senders_[first], first) == 0) return;
        std::vector<std::string> paths;
        paths.reserve(group.size());
        for (const std::size_t member : group) paths.push_back(graph_.nodes[member].path);
        faults_.add(
            flat_.nodes[first].outline->place,
            R"(a cycle runs through {:.300}; mark the input that closes it as {{"from": "NODE.OUTPUT", "feedback": true}})",
            fmt::format("{}", fmt::join(paths, ", ")));
    }

    void refuse_bypass(std::size_t index) {
        const GraphNode& node = graph_.nodes[index];
        if (node.declared().role != WRASSE_ACTUATOR) return;
        if (const std::optional<std::string> bypass = find_bypass(graph_, index)) {
            faults_.add(flat_.nodes[index].outline->place,
                        "'{}' moves the vehicle, and could be commanded around a supervisor: {} without passing one",
                        node.path, *bypass);
        }
    }

    void reorder(const std::vector<std::vector<std::size_t>>& singletons) {
        std::vector<GraphNode> ordered;
        std::vector<std::size_t> new_index(singletons.size());
        for (const std::vector<std::size_t>& singleton : singletons) {
            new_index[singleton.front()] = ordered.size();
            ordered.push_back(std::move(graph_.nodes[singleton.front()]));
        }
        for (GraphNode& node : ordered) {
            for (std::optional<Edge>& edge : node.inputs) {
                if (edge) edge->node = new_index[edge->node];
            }
        }
        graph_.nodes = std::move(ordered);
    }

    Graph& graph_;
    FlatOutline flat_;
    Catalogue& catalogue_;
    Faults& faults_;
    std::map<std::string, std::size_t> index_of_path_;
    std::set<std::pair<std::string, std::string>> spared_;  ///< Outputs that a swap took away
    std::vector<std::vector<std::size_t>> senders_;         ///< Of each node, feedback aside
};

template <class Read>
Graph resolve_outline(const Read& read, const std::filesystem::path& file, const Overrides& overrides,
                      Catalogue& catalogue) {
    Faults faults;
    OutlineReader reader{faults, overrides.shipped_graphs};
    const std::unique_ptr<Outline> outline = read(reader);
    if (!outline) faults.throw_if_any();
    for (const std::string& swap : overrides.swaps) apply_swap(*outline, swap, reader, faults);
    const Directory nodes{*outline, Directory::Of::nodes, faults};
    for (const std::string& set : overrides.sets) apply_set(nodes, set, overrides.folder, faults);
    for (const auto& [target, assignment] : overrides.assignments) nodes.assign(target, assignment);
    for (const std::string& node : overrides.isolated) apply_isolate(*outline, node, faults);

    Graph graph{.file = file, .wants_recording = reader.wants_recording(), .network = outline->network};
    Resolver{graph, flatten(*outline, faults), catalogue, faults}.run();
    graph.wants_recording |= graph.has(WRASSE_ACTUATOR);
    return graph;
}

}  // namespace

Graph resolve(const std::filesystem::path& file, const Overrides& overrides, Catalogue& catalogue) {
    return resolve_outline([&](OutlineReader& reader) { return reader.read(file, {file}); }, file, overrides,
                           catalogue);
}

Graph resolve_again(const std::string& text, const std::filesystem::path& file, const Overrides& overrides,
                    Catalogue& catalogue) {
    return resolve_outline([&](OutlineReader& reader) { return reader.read_resolved(text, file); }, file, overrides,
                           catalogue);
}

}  // namespace wrasse
