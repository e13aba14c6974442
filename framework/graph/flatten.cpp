#include "graph/flatten.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace wrasse {
namespace {

/// One inclusion of a graph file.
struct Scope {
    const Outline& outline;
    std::string prefix;
    const Scope* parent;
    const OutlineNode* includer;
    std::map<std::string, const OutlineNode*> nodes{};
    std::map<std::string, const Scope*> subgraphs{};
};

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items) names.push_back(item.name);
    return names;
}

const Connection* find(const std::vector<Connection>& connections, const std::string& name) {
    const auto found = std::ranges::find(connections, name, &Connection::name);
    return found == connections.end() ? nullptr : &*found;
}

/// Takes `next`'s sender and options, which were written nearer to the top graph or else are empty.
void step(Connection& connection, const Connection& next) {
    connection.place = next.place;
    connection.node = next.node;
    connection.output = next.output;
    connection.feedback |= next.feedback;
    if (next.queue) connection.queue = next.queue;
    if (next.overflow) connection.overflow = next.overflow;
    if (next.delay) connection.delay = next.delay;
    if (next.max_age) connection.max_age = next.max_age;
}

ContainmentOptions inherit(const OutlineNode& node, const Scope* scope) {
    ContainmentOptions options = node.containment;
    for (; scope->includer != nullptr; scope = scope->parent) {
        const ContainmentOptions& outer = scope->includer->containment;
        if (!options.on_error) options.on_error = outer.on_error;
        if (!options.isolate) options.isolate = outer.isolate;
        if (!options.deadline) options.deadline = outer.deadline;
        if (!options.memory_bytes) options.memory_bytes = outer.memory_bytes;
    }
    return options;
}

std::string host_of(const OutlineNode& node, const Scope& scope) {
    return !node.host.empty() || scope.includer == nullptr ? node.host : host_of(*scope.includer, *scope.parent);
}

class Flattener {
public:
    explicit Flattener(Faults& faults) : faults_{faults} {}

    FlatOutline operator()(const Outline& outline) {
        visit(open({outline, "", nullptr, nullptr}));
        return std::move(flat_);
    }

private:
    const Scope& open(Scope opened) {
        Scope& scope = scopes_.emplace_back(std::move(opened));
        for (const OutlineNode& node : scope.outline.nodes) {
            scope.nodes[node.name] = &node;
            if (!node.subgraph) continue;
            scope.subgraphs[node.name] = &open({*node.subgraph, scope.prefix + node.name + '/', &scope, &node});
        }
        return scope;
    }

    void visit(const Scope& scope) {
        for (const Connection& output : scope.outline.outputs) add_boundary(scope, output);
        for (const OutlineNode& node : scope.outline.nodes) {
            if (node.subgraph) {
                visit_subgraph(scope, node);
                continue;
            }
            FlatNode& flat = flat_.nodes.emplace_back(
                FlatNode{scope.prefix + node.name, &node, inherit(node, &scope), host_of(node, scope)});
            for (Connection input : node.inputs) {
                if (std::optional<std::string> unfed = follow(&scope, input)) {
                    flat.unfed[input.name] = *unfed;
                } else {
                    flat.inputs.push_back(std::move(input));
                }
            }
        }
    }

    void visit_subgraph(const Scope& scope, const OutlineNode& node) {
        for (const Connection& input : node.inputs) {
            add_boundary(scope, input);
            if (node.swapped || std::ranges::count(node.subgraph->inputs, input.name) > 0) continue;
            faults_.add(input.place, "the subgraph '{}' has no input '{}'{}", node.name, input.name,
                        suggestion(input.name, node.subgraph->inputs));
        }
        visit(*scope.subgraphs.at(node.name));
    }

    void add_boundary(const Scope& scope, Connection connection) {
        if (!follow(&scope, connection)) flat_.boundaries.push_back(std::move(connection));
    }

    /// Leaves `connection` with a node's path as its sender, or with none after a fault. If it ends at a subgraph's
    /// input that nothing feeds, returns that input's name.
    std::optional<std::string> follow(const Scope* scope, Connection& connection) {
        for (std::size_t steps = 0; !connection.node.empty(); ++steps) {
            const std::string sender = std::exchange(connection.node, "");
            const std::string& output = connection.output;
            if (steps > 2 * max_nodes) {
                faults_.add(connection.place, "this connection goes round through subgraphs and reaches no node");
            } else if (sender == subgraph_inputs) {
                if (std::ranges::count(scope->outline.inputs, output) == 0) {
                    faults_.add(connection.place, "this graph declares no input '{}'{}", output,
                                suggestion(output, scope->outline.inputs));
                    break;
                }
                if (scope->includer == nullptr) return std::string{subgraph_inputs} + '.' + output;
                const Connection* outer = find(scope->includer->inputs, output);
                if (outer == nullptr) return scope->parent->prefix + scope->includer->name + '.' + output;
                step(connection, *outer);
                scope = scope->parent;
            } else if (const auto subgraph = scope->subgraphs.find(sender); subgraph != scope->subgraphs.end()) {
                scope = subgraph->second;
                if (const Connection* inner = find(scope->outline.outputs, output)) {
                    step(connection, *inner);
                } else {
                    faults_.add(connection.place, "the subgraph '{}' has no output '{}'{}", sender, output,
                                suggestion(output, names_of(scope->outline.outputs)));
                }
            } else if (scope->nodes.contains(sender)) {
                connection.node = scope->prefix + sender;
                break;
            } else {
                faults_.add(connection.place, "unknown node '{}'{}", sender,
                            suggestion(sender, names_of(scope->outline.nodes)));
            }
        }
        return std::nullopt;
    }

    Faults& faults_;
    std::deque<Scope> scopes_;
    FlatOutline flat_;
};

}  // namespace

FlatOutline flatten(const Outline& outline, Faults& faults) { return Flattener{faults}(outline); }

}  // namespace wrasse
