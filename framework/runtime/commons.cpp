#include "runtime/commons.hpp"

#include "runtime/workers.hpp"

#include <algorithm>

namespace wrasse {

Clock choose_clock(const Graph& graph, const RunOptions& options) {
    const bool keeps_real_time = std::ranges::count(graph.nodes, WRASSE_LIVE, &GraphNode::pace) > 0;
    return options.clock.value_or(keeps_real_time ? Clock::live : Clock::stepped);
}

Commons::Commons(Graph resolved, RunOptions chosen)
    : graph{std::move(resolved)},
      options{std::move(chosen)},
      clock{choose_clock(graph, options)},
      threads{options.threads > 0 ? options.threads : Workers::cores()},
      journal{options.on_notice} {}

}  // namespace wrasse
