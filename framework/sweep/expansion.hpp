#pragma once

#include "graph/resolve.hpp"
#include "sweep/design.hpp"
#include "sweep/fingerprint.hpp"
#include "sweep/plan.hpp"

namespace wrasse::sweep {

/// One variant on one input.
struct Condition {
    std::filesystem::path graph{};
    Overrides overrides{};
    std::uint64_t fingerprint = 0;
    std::vector<std::string> arguments{};  ///< Of `wrasse run`, but for the seed. Their paths are absolute
};

struct Expansion {
    /// Each run reads its files anew. Throws std::runtime_error if those of `condition` are no longer what was checked.
    void confirm(const Condition& condition, Catalogue& catalogue);

    Plan plan{};
    std::vector<Condition> conditions{};  ///< As in the plan
    std::set<std::string> notes{};        ///< The graphs'
    Fingerprints fingerprints{};
};

/// Checks the graph of every variant on every input, and starts no node. Throws WrongGraph with every fault, those
/// already in `faults` too.
Expansion expand(const Design& design, const std::filesystem::path& shipped_graphs, Catalogue& catalogue,
                 Faults& faults);

}  // namespace wrasse::sweep
