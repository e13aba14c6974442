#include "cli/launch.hpp"
#include "cli/terminal.hpp"
#include "cli/watchdog.hpp"
#include "control/server.hpp"

#include <fmt/core.h>

namespace wrasse::cli {

Exit run(Graph graph, RunOptions options, const Site& site) {
    const bool needs_arming = graph.has(WRASSE_SUPERVISOR);
    if (graph.has(WRASSE_ACTUATOR) && needs_arming && options.duration != forever) {
        complain("warning: --for stops the vehicle wherever it is; the supervisor's own limit ends a mission safely");
    }
    Terminal terminal{options, graph.file.stem().string() + (site.host.empty() ? "" : "-" + site.host)};
    Launch launch{std::move(graph), options, site};
    Run& run = launch.run;
    std::optional<control::Server> server;
    try {
        server.emplace(run, site.plugin_places);
    } catch (const std::runtime_error& error) {
        complain(fmt::format("warning: `wrasse ctl` and `wrasse monitor` cannot reach this run: {}", error.what()));
    }
    const Watchdog watchdog{run};
    Snapshot snapshot = terminal.execute(run);
    if (server && !server->close()) snapshot.abandoned = true;

    if (snapshot.reached_running) {
        const char* verb = snapshot.status == Snapshot::Status::failed        ? "Failed after"
                           : snapshot.status == Snapshot::Status::interrupted ? "Stopped after"
                                                                              : "Finished";
        fmt::print("{} {} of graph time in {}.\n", verb, spell_duration(snapshot.graph_time),
                   spell_duration(snapshot.wall_time));
        Terminal::print_figures(run.graph(), snapshot);
    }
    return terminal.close(snapshot, snapshot.status == Snapshot::Status::failed ? failed : done);
}

}  // namespace wrasse::cli
