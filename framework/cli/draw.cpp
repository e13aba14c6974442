#include "cli/commands.hpp"

#include <fmt/core.h>

#include <map>

namespace wrasse::cli {
namespace {

/// Format strings. Names need no escaping, having only letters, digits, '_', '-' and '.'.
struct Notation {
    const char* open;
    const char* open_subgraph;  ///< number, name
    const char* node;           ///< number, name, type
    const char* close_subgraph;
    const char* edge;  ///< sender, reader, label
    const char* feedback_edge;
    const char* close;
};

constexpr Notation graphviz{"digraph {\n  rankdir=LR\n  node [shape=box, style=rounded]\n",
                            "  subgraph cluster_{} {{\n  label=\"{}\"\n",
                            "  n{} [label=\"{}\\n{}\"]\n",
                            "  }\n",
                            "  n{} -> n{} [label=\"{}\"]\n",
                            "  n{} -> n{} [label=\"{}\", style=dashed, constraint=false]\n",
                            "}\n"};

constexpr Notation mermaid{"flowchart LR\n",
                           "  subgraph s{} [\"{}\"]\n",
                           "  n{}(\"{}<br>{}\")\n",
                           "  end\n",
                           "  n{0} -- \"{2}\" --> n{1}\n",
                           "  n{0} -. \"{2}\" .-> n{1}\n",
                           ""};

struct Group {
    std::map<std::string, std::size_t> nodes;
    std::map<std::string, Group> subgraphs;

    void add(const std::string& path, std::size_t index) {
        const std::size_t slash = path.find('/');
        if (slash == std::string::npos) {
            nodes[path] = index;
        } else {
            subgraphs[path.substr(0, slash)].add(path.substr(slash + 1), index);
        }
    }
};

void draw_group(const Graph& graph, const Group& group, const Notation& notation, int& subgraphs) {
    for (const auto& [name, index] : group.nodes) {
        fmt::print(fmt::runtime(notation.node), index, name, graph.nodes[index].type.name);
    }
    for (const auto& [name, subgraph] : group.subgraphs) {
        fmt::print(fmt::runtime(notation.open_subgraph), subgraphs++, name);
        draw_group(graph, subgraph, notation, subgraphs);
        fmt::print("{}", notation.close_subgraph);
    }
}

Exit draw(const Graph& graph, const Notation& notation) {
    Group top;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) top.add(graph.nodes[index].path, index);
    fmt::print("{}", notation.open);
    int subgraphs = 0;
    draw_group(graph, top, notation, subgraphs);
    for (std::size_t reader = 0; reader < graph.nodes.size(); ++reader) {
        const GraphNode& node = graph.nodes[reader];
        for (std::size_t input = 0; input < node.inputs.size(); ++input) {
            const std::optional<Edge>& edge = node.inputs[input];
            if (!edge) continue;
            const std::string from = graph.nodes[edge->node].declared().outputs[edge->output].name;
            const std::string to = node.declared().inputs[input].name;
            fmt::print(fmt::runtime(edge->feedback ? notation.feedback_edge : notation.edge), edge->node, reader,
                       from == to ? to : fmt::format("{} → {}", from, to));
        }
    }
    fmt::print("{}", notation.close);
    return done;
}

}  // namespace

Exit draw_graphviz(const Graph& graph) { return draw(graph, graphviz); }
Exit draw_mermaid(const Graph& graph) { return draw(graph, mermaid); }

}  // namespace wrasse::cli
