/// Changes to an outline from outside its files: `--set`, `--swap`, `--isolate`, and the "params" of a subgraph.
///
/// Each names a node by its path, or by its own name where that is unique.
#pragma once

#include "graph/outline.hpp"

#include <string>

namespace wrasse {

/// The nodes of an outline, until one of them is swapped.
class Directory {
public:
    enum class Of { nodes, nodes_and_subgraphs };

    Directory(Outline& outline, Of kinds, Faults& faults);

    /// Null, with a fault added, unless the name is that of exactly one.
    OutlineNode* find(const std::string& name, const Place& place) const;
    /// `target` is "NODE.PARAM".
    void assign(const std::string& target, Assignment assignment) const;

private:
    void gather(Outline& outline, const std::string& prefix, Of kinds);

    Faults& faults_;
    std::map<std::string, OutlineNode*> by_path_;
    std::map<std::string, std::vector<std::string>> paths_of_name_;
};

/// `argument` is "NODE.PARAM=VALUE", typed in `folder`.
void apply_set(const Directory& nodes, const std::string& argument, const std::filesystem::path& folder,
               Faults& faults);

/// `argument` is "NODE=TYPE" or "NODE=FILE.json".
void apply_swap(Outline& outline, const std::string& argument, OutlineReader& reader, Faults& faults);

void apply_isolate(Outline& outline, const std::string& name, Faults& faults);

}  // namespace wrasse
