#include "graph/overrides.hpp"

#include <fmt/format.h>

namespace wrasse {
namespace {

enum class Among { nodes, nodes_and_subgraphs };

void gather(Outline& outline, const std::string& prefix, Among among, std::map<std::string, OutlineNode*>& found) {
    for (OutlineNode& node : outline.nodes) {
        if (!node.subgraph || among == Among::nodes_and_subgraphs) found[prefix + node.name] = &node;
        if (node.subgraph) gather(*node.subgraph, prefix + node.name + '/', among, found);
    }
}

OutlineNode* find(Outline& outline, const std::string& name, Among among, const Place& place, Faults& faults) {
    std::map<std::string, OutlineNode*> nodes;
    gather(outline, "", among, nodes);
    if (const auto exact = nodes.find(name); exact != nodes.end()) return exact->second;

    std::vector<std::string> namesakes;
    std::vector<std::string> valid;
    for (const auto& [path, node] : nodes) {
        if (node->own_name() == name) namesakes.push_back(path);
        valid.push_back(name.find('/') == std::string::npos ? node->own_name() : path);
    }
    if (namesakes.size() == 1) return nodes[namesakes.front()];
    if (namesakes.empty()) {
        faults.add(place, "unknown node '{}'{}", name, suggestion(name, valid));
    } else {
        faults.add(place, "'{}' could be {}; give its path", name, fmt::join(namesakes, " or "));
    }
    return nullptr;
}

}  // namespace

void assign(Outline& outline, const std::string& target, Assignment assignment, Faults& faults) {
    const std::size_t dot = target.find('.');
    if (dot == std::string::npos) {
        faults.add(assignment.place, "name the parameter '{}' with its node, as NODE.PARAM", target);
    } else if (OutlineNode* node = find(outline, target.substr(0, dot), Among::nodes, assignment.place, faults)) {
        node->params.insert_or_assign(target.substr(dot + 1), std::move(assignment));
    }
}

void apply_set(Outline& outline, const std::string& argument, const std::filesystem::path& folder, Faults& faults) {
    const Place place{"--set " + argument};
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos) return faults.add(place, "expected NODE.PARAM=VALUE");
    assign(outline, argument.substr(0, equals), {place, argument.substr(equals + 1), folder, true}, faults);
}

void apply_swap(Outline& outline, const std::string& argument, OutlineReader& reader, Faults& faults) {
    const Place place{"--swap " + argument};
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos || equals + 1 == argument.size()) return faults.add(place, "expected NODE=TYPE");
    OutlineNode* node = find(outline, argument.substr(0, equals), Among::nodes_and_subgraphs, place, faults);
    if (node == nullptr) return;

    const std::string replacement = argument.substr(equals + 1);
    const bool is_file = replacement.ends_with(".json");
    node->type = is_file ? "" : replacement;
    node->type_place = place;
    node->subgraph = is_file ? reader.read(replacement, place) : nullptr;
    node->swapped = true;
}

void apply_isolate(Outline& outline, const std::string& name, Faults& faults) {
    OutlineNode* node = find(outline, name, Among::nodes_and_subgraphs, {"--isolate " + name}, faults);
    if (node != nullptr) node->containment.isolate = true;
}

}  // namespace wrasse
