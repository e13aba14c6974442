#pragma once

#include "graph/outline.hpp"
#include "host/catalogue.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace wrasse {

/// As they are typed after `--set`, `--swap` and `--isolate`. Swaps apply first.
struct Overrides {
    std::vector<std::string> sets{};
    std::vector<std::string> swaps{};
    std::vector<std::string> isolated{};
    std::filesystem::path folder = ".";  ///< Where they were typed
    std::filesystem::path shipped_graphs{};
    std::map<std::string, Assignment> assignments{};  ///< Like `sets`, by NODE.PARAM, but written in other places
};

/// Reads a graph and checks it against its node types, starting no node. Throws WrongGraph with every fault.
Graph resolve(const std::filesystem::path& file, const Overrides& overrides, Catalogue& catalogue);
/// Likewise for the text of a resolved graph (see resolved.hpp), which `file` holds.
Graph resolve_again(const std::string& text, const std::filesystem::path& file, const Overrides& overrides,
                    Catalogue& catalogue);

}  // namespace wrasse
