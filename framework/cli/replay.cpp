#include "cli/terminal.hpp"
#include "replay/comparison.hpp"
#include "replay/open_loop.hpp"
#include "replay/reenactment.hpp"

#include <fmt/core.h>

namespace wrasse::cli {
namespace {

using End = replay::Verdict::End;

void print_verdict(const replay::Verdict& verdict, const std::vector<std::string>& differences) {
    const std::string same = fmt::format("{} from {} over {}", counted(verdict.messages, "message"),
                                         counted(verdict.events, "call"), spell_duration(verdict.reached));
    if (verdict.end == End::difference) {
        fmt::print("The replay differs. {}\nBefore that, it made the same {}.\n", verdict.difference, same);
        for (const std::string& cause : differences) fmt::print("Note that {}.\n", cause);
        if (differences.empty()) {
            fmt::print(
                "Builds and kernels are as recorded, so that node may take time, chance or data from outside the "
                "graph.\n");
        }
        return;
    }
    fmt::print("The replay is identical, bit for bit: {}.\n", same);
    if (verdict.end == End::cut_off) fmt::print("The recording is cut off there.\n");
    if (verdict.end == End::gap) fmt::print("The recording has a gap there, where messages were dropped.\n");
    if (verdict.end == End::interrupted) fmt::print("It was stopped before the end of the recording.\n");
}

Exit replay_exactly(const replay::Recording& recording, replay::Staging& staging, const RunOptions& options,
                    Terminal& terminal) {
    replay::Reenactment reenactment{recording, staging, staging.graph(), options};
    staging.put_files();
    const Snapshot snapshot = terminal.execute(reenactment);
    print_verdict(reenactment.verdict(), staging.differences());
    return terminal.close(snapshot, reenactment.verdict().end == End::difference ? failed : done);
}

Exit replay_changed(const replay::Recording& recording, replay::Staging& staging, const Overrides& overrides,
                    RunOptions options, Terminal& terminal) {
    const Graph recorded = staging.graph();
    options.seed = recording.seed;
    options.threads = recording.threads;
    options.clock = Clock::stepped;
    Run run{replay::open_loop(recording, recorded, staging.graph(overrides)), options};
    staging.put_files();
    replay::repeat_settings(recording, recorded, run);
    replay::Comparison comparison{recording, run.graph(), run.options().folder};
    run.admit(comparison);
    const Snapshot snapshot = terminal.execute(run);
    run.dismiss(comparison);

    fmt::print("Replayed {} in open loop: the images and the vehicle's motion are as recorded.\n",
               spell_duration(snapshot.graph_time));
    for (const replay::Comparison::Output& output : comparison.close()) {
        std::string how = fmt::format("{} of {} differ, from {:.2f} s on", output.different, output.messages,
                                      to_seconds(output.first_difference));
        if (!output.worst_field.empty()) how += fmt::format("; {} by up to {:.3g}", output.worst_field, output.worst);
        fmt::print("  {}: {}\n", output.name, output.different == 0 ? "as recorded" : how);
    }
    if (recording.clock == Clock::live) {
        fmt::print(
            "The run was live, so timers fall a little differently now, which by itself changes what they command.\n");
    }
    fmt::print("Side by side: {}\n", (terminal.folder() / "comparison.csv").string());
    return terminal.close(snapshot, snapshot.status == Snapshot::Status::failed ? failed : done);
}

}  // namespace

Exit replay_recording(const std::filesystem::path& place, const Overrides& overrides, RunOptions options,
                      const std::vector<std::filesystem::path>& plugin_places) {
    const replay::Recording recording{place};
    Terminal terminal{options, "replay-" + recording.graph_file.stem().string()};
    replay::Staging staging{recording, plugin_places, options.folder};
    if (overrides.sets.empty() && overrides.swaps.empty()) return replay_exactly(recording, staging, options, terminal);
    return replay_changed(recording, staging, overrides, std::move(options), terminal);
}

}  // namespace wrasse::cli
