#include "runtime/run.hpp"

#include "runtime/record.hpp"
#include "runtime/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace wrasse {
namespace {

namespace fs = std::filesystem;

/// A reader, or a crash, finds the old text or the new, never a part.
void replace_file(const fs::path& file, const std::string& text) {
    const fs::path draft = file.string() + ".part";
    if (!(std::ofstream{draft, std::ios::binary} << text << std::flush)) {
        throw std::runtime_error{fmt::format("cannot write {}: {}", file.string(), std::strerror(errno))};
    }
    fs::rename(draft, file);
}

}  // namespace

Run::Run(Graph graph, RunOptions options) {
    const fs::path folder = options.folder;
    options.folder = fs::absolute(folder);
    scheduler_ = std::make_shared<Scheduler>(std::move(graph), std::move(options));
    Commons& commons = scheduler_->commons();
    commons.record = [&commons, &scheduler = *scheduler_] {
        return run_record(commons.graph, commons.options, scheduler.snapshot());
    };

    std::error_code error;
    made_folder_ = fs::create_directories(folder, error);
    if (error) throw WrongCall{fmt::format("cannot make the folder {}: {}", folder.string(), error.message())};
    // Of two runs that are given one empty folder at once, only one can make this file.
    std::FILE* claim = fs::is_empty(folder) ? std::fopen((folder / "run.json").c_str(), "wx") : nullptr;
    if (claim == nullptr && fs::is_empty(folder)) {
        throw WrongCall{fmt::format("cannot write in {}: {}", folder.string(), std::strerror(errno))};
    }
    if (claim == nullptr) {
        throw WrongCall{
            fmt::format("{} is not empty, and a run overwrites nothing; name another folder", folder.string())};
    }
    std::fclose(claim);
}

Run::~Run() { scheduler_->commons().journal.close(); }

Snapshot Run::execute() {
    Commons& commons = scheduler_->commons();
    const fs::path& folder = commons.options.folder;
    for (const std::string& note : commons.graph.notes) commons.journal.add({Notice::Level::note, "", {}, note});
    write_records(scheduler_->snapshot());  // So that a run which is killed still says what it was.

    scheduler_->run();

    Snapshot snapshot = scheduler_->snapshot();
    if (!snapshot.reached_running && std::distance(fs::directory_iterator{folder}, {}) == 2) {
        fs::remove(folder / "run.json");
        fs::remove(folder / "metrics.json");
        if (made_folder_) fs::remove(folder);
    } else {
        write_records(snapshot);
    }
    return snapshot;
}

void Run::write_records(const Snapshot& snapshot) const {
    const Commons& commons = scheduler_->commons();
    replace_file(commons.options.folder / "run.json", run_record(commons.graph, commons.options, snapshot));
    replace_file(commons.options.folder / "metrics.json", metrics_record(commons.graph, snapshot));
}

void Run::interrupt() { scheduler_->interrupt(); }

void Run::adjust(const std::string& node, const std::string& param, const hosting::Setting& value) {
    const std::vector<GraphNode>& nodes = graph().nodes;
    const auto found =
        std::ranges::find_if(nodes, [&](const GraphNode& each) { return each.path == node || each.name == node; });
    if (found == nodes.end()) throw WrongCall{fmt::format("unknown node '{}'", node)};
    const auto index = hosting::index_of(hosting::params(found->declared()), param);
    if (!index) throw WrongCall{fmt::format("'{}' has no parameter '{}'", node, param)};
    const wrasse_param& declared = found->declared().params[*index];
    if ((declared.flags & WRASSE_ADJUSTABLE) == 0) {
        throw WrongCall{fmt::format("{}.{} cannot change while the node runs", node, param)};
    }
    const std::optional<hosting::Setting> accepted = hosting::accept(declared, value);
    if (!accepted) throw WrongCall{fmt::format("{}.{} must be {}", node, param, hosting::requirement(declared))};
    scheduler_->adjust(found - nodes.begin(), *index, *accepted);
}

Progress Run::progress() const { return scheduler_->progress(); }

const Graph& Run::graph() const { return scheduler_->commons().graph; }

}  // namespace wrasse
