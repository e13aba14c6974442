/// Changes to an outline from outside its files: `--set`, `--swap`, `--isolate`, and the "params" of a subgraph.
///
/// Each names a node by its path, or by its own name where that is unique.
#pragma once

#include "graph/outline.hpp"

#include <string>

namespace wrasse {

/// `target` is "NODE.PARAM".
void assign(Outline& outline, const std::string& target, Assignment assignment, Faults& faults);

/// `argument` is "NODE.PARAM=VALUE", typed in `folder`.
void apply_set(Outline& outline, const std::string& argument, const std::filesystem::path& folder, Faults& faults);

/// `argument` is "NODE=TYPE" or "NODE=FILE.json".
void apply_swap(Outline& outline, const std::string& argument, OutlineReader& reader, Faults& faults);

void apply_isolate(Outline& outline, const std::string& name, Faults& faults);

}  // namespace wrasse
