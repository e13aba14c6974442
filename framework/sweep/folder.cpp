#include "sweep/folder.hpp"

#include "runtime/run_folder.hpp"
#include "sweep/report.hpp"

#include <fmt/core.h>
#include <wrasse/page.hpp>

#include <set>
#include <thread>

namespace wrasse::sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* plan_file = "plan.json";
constexpr const char* lock_file = ".lock";

/// Keeps other processes from the folder's own files while it lives.
class FolderLock {
public:
    explicit FolderLock(const fs::path& folder) : file_{folder / lock_file}, held_{await(file_)} {}
    ~FolderLock() { unlink(file_.c_str()); }

private:
    static launch::Descriptor await(const fs::path& file) {
        constexpr std::chrono::milliseconds pause{20};
        for (auto waited = pause; waited < std::chrono::minutes{5}; waited += pause) {
            if (auto held = launch::claim(file)) return std::move(*held);
            std::this_thread::sleep_for(pause);
        }
        throw std::runtime_error{fmt::format("another process keeps {} locked", file.string())};
    }

    fs::path file_;
    launch::Descriptor held_;
};

bool has_same_runs(const Plan& one, const Plan& other) {
    return one.conditions == other.conditions && one.seeds == other.seeds;
}

void refuse_dropping(const fs::path& folder, const Plan& earlier, const Plan& plan) {
    std::set<fs::path> kept;
    for (std::size_t index = 0; index < plan.size(); ++index) kept.insert(plan.folder(index));
    std::vector<std::size_t> dropped;
    for (std::size_t index = 0; index < earlier.size(); ++index) {
        const fs::path run = earlier.folder(index);
        if (!kept.contains(run) && fs::exists(folder / run)) dropped.push_back(index);
    }
    if (dropped.empty()) return;
    throw WrongCall{fmt::format(
        "{} has {} that the sweep would not make now, such as '{}': its file or options, a graph, a plugin or an input "
        "has changed. Name another folder with --out, or add --update to go on with only the runs that still fit",
        folder.string(), page::counted(dropped.size(), "finished run"), earlier.title(dropped.front()))};
}

void copy_run(const fs::path& from, const fs::path& to) {
    const fs::path draft = to.string() + ".copying";
    fs::remove_all(draft);
    fs::create_directories(draft);
    fs::copy(from, draft, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    fs::remove_all(to);
    fs::rename(draft, to);
}

}  // namespace

void adopt(const fs::path& folder, const Plan& plan, bool may_drop_runs) {
    if (std::error_code error; !fs::create_directories(folder, error) && error) {
        throw WrongCall{fmt::format("cannot make the folder {}: {}", folder.string(), error.message())};
    }
    const FolderLock lock{folder};
    if (fs::exists(folder / plan_file)) {
        if (const Plan earlier = read_plan(folder / plan_file); !has_same_runs(earlier, plan)) {
            if (!may_drop_runs) refuse_dropping(folder, earlier, plan);
            for (const char* stale : {csv_file, report_file}) fs::remove(folder / stale);
        }
    } else {
        for (const fs::path& file : fs::directory_iterator{folder}) {
            // A hidden file is the lock, or the mark that a network's disk leaves of it.
            if (file.filename().native().starts_with('.') || file.stem() == plan_file) continue;
            throw WrongCall{fmt::format("{} is neither empty nor a sweep's folder; name another", folder.string())};
        }
    }
    replace_file(folder / plan_file, write_plan(plan));
}

Plan merge(const fs::path& folder, const std::vector<fs::path>& shards) {
    std::optional<Plan> plan;
    for (const fs::path& shard : shards) {
        if (!fs::exists(shard / plan_file)) {
            throw WrongCall{fmt::format("{} is no sweep's folder: it has no {}", shard.string(), plan_file)};
        }
        Plan own = read_plan(shard / plan_file);
        if (plan && !has_same_runs(*plan, own)) {
            throw WrongCall{fmt::format(
                "{} and {} are of different sweeps: the file, the options, a graph, the build of a plugin or "
                "an input differs",
                shards.front().string(), shard.string())};
        }
        if (!plan) plan = std::move(own);
    }
    adopt(folder, *plan, false);
    const FolderLock lock{folder};
    for (std::size_t index = 0; index < plan->size(); ++index) {
        const fs::path run = plan->folder(index);
        launch::Status status = launch::outcome_of(folder / run).status;
        for (auto shard = shards.begin(); shard != shards.end() && status != launch::Status::finished; ++shard) {
            const launch::Outcome theirs = launch::outcome_of(*shard / run);
            if (theirs.status == launch::Status::missing || theirs.status == status) continue;
            copy_run(theirs.folder, (folder / run).replace_filename(theirs.folder.filename()));
            status = theirs.status;
        }
    }
    return std::move(*plan);
}

void publish(const fs::path& folder, const Results& results, const std::vector<Scope>& scopes) {
    const FolderLock lock{folder};
    replace_file(folder / csv_file, write_csv(results));
    replace_file(folder / report_file, write_report(results, scopes));
}

}  // namespace wrasse::sweep
