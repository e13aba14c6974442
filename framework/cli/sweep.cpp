#include "cli/sweep.hpp"

#include "cli/arguments.hpp"
#include "cli/installation.hpp"
#include "cli/terminal.hpp"
#include "runtime/run_folder.hpp"
#include "sweep/expansion.hpp"
#include "sweep/folder.hpp"
#include "sweep/report.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <charconv>
#include <csignal>
#include <numeric>

namespace wrasse::cli {
namespace {

namespace fs = std::filesystem;
using launch::Status;

/// One of `count` stretches of a plan's runs.
struct Shard {
    std::size_t number = 1;
    std::size_t count = 1;
};

Shard parse_shard(const std::string& text) {
    Shard shard;
    if (text.empty()) return shard;
    shard = {0, 0};
    const char* end = text.data() + text.size();
    const char* slash = std::from_chars(text.data(), end, shard.number).ptr;
    if (*slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end && shard.number >= 1 &&
        shard.number <= shard.count && shard.count <= sweep::max_runs) {
        return shard;
    }
    throw WrongCall{fmt::format("--shard {}: expected I/N with I from 1 to N, such as 3/8", text)};
}

/// Those that this process may use, which on a cluster are fewer than the machine's.
unsigned usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : std::thread::hardware_concurrency();
}

sweep::Design design_of(const SweepCall& call, Faults& faults) {
    using Kind = sweep::Change::Kind;
    sweep::Design design = sweep::read_design(find_sweep(call.file), faults);
    const auto typed = [](const std::string& argument, Kind kind, const std::string& target, const std::string& value) {
        const Place place{argument};
        return sweep::Change{kind, target, value, place, "."};
    };
    for (const std::string& set : call.sets) {
        const std::size_t equals = set.find('=');
        if (equals == std::string::npos) throw WrongCall{fmt::format("--set {}: expected NODE.PARAM=VALUE", set)};
        design.typed.push_back(typed("--set " + set, Kind::set, set.substr(0, equals), set.substr(equals + 1)));
    }
    if (!call.duration.empty()) {
        duration_of("--for", call.duration);
        design.typed.push_back(typed("--for " + call.duration, Kind::duration, "for", call.duration));
    }
    std::vector<sweep::Change> paths;
    paths.reserve(call.inputs.size());
    for (const std::string& path : call.inputs) {
        paths.push_back(typed("--input " + path, Kind::set, design.input_parameter, path));
    }
    design.has_typed_inputs = !paths.empty();
    if (design.has_typed_inputs) design.take_inputs(paths, faults);
    if (call.seeds > 0 && !design.seeds.empty()) {
        // More seeds go on from the file's highest.
        const std::size_t given = std::min(call.seeds, design.seeds.size());
        const std::uint64_t next = std::ranges::max(design.seeds) + 1;
        design.seeds.resize(call.seeds);
        std::iota(design.seeds.begin() + static_cast<std::ptrdiff_t>(given), design.seeds.end(), next);
    }
    if (!call.timeout.empty()) design.timeout = duration_of("--timeout", call.timeout);
    return design;
}

/// `runs` has the index in the plan of each job. Returns how many did not finish.
std::size_t make_runs(const sweep::Plan& plan, const std::vector<std::size_t>& runs,
                      const std::vector<launch::Job>& jobs, unsigned at_once) {
    constexpr std::size_t most_lines = 100;
    const auto began = std::chrono::steady_clock::now();
    std::size_t ended = 0;
    std::size_t failures = 0;
    const auto on_end = [&](std::size_t job, const launch::Outcome& outcome) {
        const std::string line = fmt::format("  {} of {}: {}", ++ended, jobs.size(), plan.title(runs[job]));
        if (outcome.status != Status::finished) {
            if (++failures <= most_lines) complain(fmt::format("{} FAILED: {}", line, outcome.cause));
        } else if (ended % ((jobs.size() + most_lines - 1) / most_lines) == 0) {
            const Time left = (std::chrono::steady_clock::now() - began) / ended * (jobs.size() - ended);
            complain(ended < at_once || ended == jobs.size() ? line
                                                             : fmt::format("{}; {} left", line, spell_duration(left)));
        }
    };
    std::signal(SIGCHLD, SIG_DFL);  // Whoever ignores it is not told how a run ended.
    launch::run_batch(jobs, at_once, on_end, is_stop_pending);
    return jobs.size() - ended + failures;
}

/// As much as a screen or two can hold.
void print_comparisons(const sweep::Plan& plan, const std::vector<sweep::Scope>& scopes) {
    std::size_t lines = 0;
    std::size_t width = 0;
    for (const sweep::Variant& variant : plan.variants) width = std::max(width, variant.label.size());
    for (const sweep::Scope& scope : scopes) {
        const std::string input = scope.input ? plan.inputs[*scope.input] : "";
        const std::string where = !scope.input ? " across the inputs" : input.empty() ? "" : " on " + input;
        for (const sweep::Comparison& comparison : scope.comparisons) {
            if (lines += comparison.rows.size() + 1; lines > 150) return;
            fmt::print("{}\n", harmless(comparison.metric.name + where));
            for (const auto& [variant, own, difference] : comparison.rows) {
                fmt::print("  {:{}}  n={:<4}{:>20}{:>22}\n", harmless(plan.variants[variant].label), width,
                           own.values.size(), own.text(), difference.text(true));
            }
        }
    }
}

Exit conclude(const sweep::Plan& plan, const fs::path& folder) {
    const sweep::Results results = sweep::read_results(plan, folder);
    const std::vector<sweep::Scope> scopes = sweep::compare(results);
    sweep::publish(folder, results, scopes);
    print_comparisons(plan, scopes);
    for (const std::string& absence : sweep::absent_metrics(results)) complain("note: " + absence);
    const std::size_t finished = results.count(Status::finished);
    fmt::print("{} of {} finished", finished, counted(plan.size(), "run"));
    if (finished < plan.size()) {
        fmt::print(", {} failed and {} not yet made. Running the sweep again makes only these",
                   results.count(Status::failed), results.count(Status::missing));
    }
    fmt::print(".\nTable: {}\nReport: {}\n", (folder / sweep::csv_file).string(),
               (folder / sweep::report_file).string());
    return finished == plan.size() ? done : failed;
}

}  // namespace

Exit run_sweep(const SweepCall& call, const std::vector<std::string>& plugin_paths, Catalogue& catalogue) {
    if (call.file.empty() == call.merged.empty()) {
        throw WrongCall{fmt::format("give either --merge and folders, or a sweep: a file, or one of {}",
                                    fmt::join(shipped_sweeps(), ", "))};
    }
    if (!call.merged.empty()) {
        if (call != SweepCall{.out = call.out, .merged = call.merged})
            throw WrongCall{"--merge takes no option but --out"};
        const fs::path folder = call.out.empty() ? call.merged.front() : call.out;
        return conclude(sweep::merge(folder, {call.merged.begin(), call.merged.end()}), folder);
    }
    const Shard shard = parse_shard(call.shard);
    Faults faults;
    const sweep::Design design = design_of(call, faults);
    sweep::Expansion expansion = sweep::expand(design, shipped_data() / "graphs", catalogue, faults);
    const sweep::Plan& plan = expansion.plan;
    for (const std::string& note : expansion.notes) complain("note: " + note);
    if (call.only_checks) {
        fmt::print("{}: no faults in its {} ({}, {}, {})\n", call.file, counted(plan.size(), "run"),
                   counted(plan.variants.size(), "variant"), counted(plan.inputs.size(), "input"),
                   counted(plan.seeds.size(), "seed"));
        return done;
    }

    const fs::path folder = call.out.empty() ? "runs/sweep-" + plan.name : call.out;
    sweep::adopt(folder, plan, call.updates);
    const std::size_t first = (shard.number - 1) * plan.size() / shard.count;
    const std::size_t share = shard.number * plan.size() / shard.count - first;
    std::mutex confirming;
    std::vector<std::size_t> runs;
    std::vector<launch::Job> jobs;
    for (std::size_t index = first; index < first + share; ++index) {
        if (launch::outcome_of(folder / plan.folder(index)).status == Status::finished) continue;
        const sweep::Condition& condition = expansion.conditions[plan.condition(plan.run(index))];
        const auto confirm = [&] {
            try {
                const std::scoped_lock lock{confirming};
                expansion.confirm(condition, catalogue);
            } catch (const std::runtime_error& change) {
                throw std::runtime_error{
                    fmt::format("the sweep stops, since its runs would not be alike: {}", change.what())};
            }
        };
        std::vector<std::string> words = condition.arguments;
        words.insert(words.end(), {"--seed", std::to_string(plan.seeds[plan.run(index).seed])});
        for (const std::string& path : plugin_paths) words.insert(words.end(), {"--plugin-path", path});
        runs.push_back(index);
        jobs.push_back({std::move(words), folder / plan.folder(index), design.timeout, confirm});
    }
    const unsigned at_once = call.jobs > 0 ? call.jobs : usable_cores();
    complain(fmt::format("{} to make, {} at a time{}", counted(jobs.size(), "run"), at_once,
                         jobs.size() < share ? fmt::format("; {} finished earlier", share - jobs.size()) : ""));
    const std::size_t left = make_runs(plan, runs, jobs, at_once);
    if (call.shard.empty()) return conclude(plan, folder);
    fmt::print("Shard {}: {} of {} finished. After the last shard: wrasse sweep --merge {}\n", call.shard, share - left,
               counted(share, "run"), folder.string());
    return left == 0 ? done : failed;
}

}  // namespace wrasse::cli
