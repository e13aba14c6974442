#pragma once

#include "cli/commands.hpp"
#include "network/exchange.hpp"

namespace wrasse::cli {

/// A run of a whole graph, or with a host's name a run of its share, joined to the others.
struct Launch {
    Launch(Graph graph, const RunOptions& options, const Site& site)
        : share{site.host.empty() ? std::nullopt : std::optional{network::Share{graph, site.host, options.seed}}},
          run{share ? share->graph : std::move(graph), options} {
        if (!share) return;
        Catalogue catalogue{site.plugin_places};
        exchange.emplace(run, *share, catalogue);
    }

    std::optional<network::Share> share;
    Run run;
    std::optional<network::Exchange> exchange;
};

}  // namespace wrasse::cli
