#include "graph/overrides.hpp"

#include <fmt/format.h>

namespace wrasse {

Directory::Directory(Outline& outline, Of kinds, Faults& faults) : faults_{faults} {
    gather(outline, "", kinds);
    for (const auto& [path, node] : by_path_) paths_of_name_[node->own_name()].push_back(path);
}

void Directory::gather(Outline& outline, const std::string& prefix, Of kinds) {
    for (OutlineNode& node : outline.nodes) {
        if (!node.subgraph || kinds == Of::nodes_and_subgraphs) by_path_[prefix + node.name] = &node;
        if (node.subgraph) gather(*node.subgraph, prefix + node.name + '/', kinds);
    }
}

OutlineNode* Directory::find(const std::string& name, const Place& place) const {
    if (const auto exact = by_path_.find(name); exact != by_path_.end()) return exact->second;
    if (const auto namesakes = paths_of_name_.find(name); namesakes != paths_of_name_.end()) {
        const std::vector<std::string>& paths = namesakes->second;
        if (paths.size() == 1) return by_path_.at(paths.front());
        faults_.add(place, "'{}' could be {:.300}; give its path", name, fmt::format("{}", fmt::join(paths, " or ")));
        return nullptr;
    }
    const bool is_path = name.find('/') != std::string::npos;
    std::vector<std::string> valid;
    valid.reserve(by_path_.size());
    for (const auto& [path, node] : by_path_) valid.push_back(is_path ? path : node->own_name());
    faults_.add(place, "unknown node '{}'{}", name, suggestion(name, valid));
    return nullptr;
}

void Directory::assign(const std::string& target, Assignment assignment) const {
    const std::size_t dot = target.find('.');
    if (dot == std::string::npos) {
        faults_.add(assignment.place, "name the parameter '{}' with its node, as NODE.PARAM", target);
    } else if (OutlineNode* node = find(target.substr(0, dot), assignment.place)) {
        node->params.insert_or_assign(target.substr(dot + 1), std::move(assignment));
    }
}

void apply_set(const Directory& nodes, const std::string& argument, const std::filesystem::path& folder,
               Faults& faults) {
    const Place place{"--set " + argument};
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos) return faults.add(place, "expected NODE.PARAM=VALUE");
    nodes.assign(argument.substr(0, equals), {place, argument.substr(equals + 1), folder, true});
}

void apply_swap(Outline& outline, const std::string& argument, OutlineReader& reader, Faults& faults) {
    const Place place{"--swap " + argument};
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos || equals + 1 == argument.size()) return faults.add(place, "expected NODE=TYPE");
    OutlineNode* node =
        Directory{outline, Directory::Of::nodes_and_subgraphs, faults}.find(argument.substr(0, equals), place);
    if (node == nullptr) return;

    const std::string replacement = argument.substr(equals + 1);
    const bool is_file = replacement.ends_with(".json");
    node->type = is_file ? "" : replacement;
    node->type_place = place;
    node->subgraph = is_file ? reader.read(replacement, place) : nullptr;
    node->swapped = true;
}

void apply_isolate(Outline& outline, const std::string& name, Faults& faults) {
    OutlineNode* node =
        Directory{outline, Directory::Of::nodes_and_subgraphs, faults}.find(name, {"--isolate " + name});
    if (node != nullptr) node->containment.isolate = true;
}

}  // namespace wrasse
