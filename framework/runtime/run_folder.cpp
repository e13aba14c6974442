#include "runtime/run_folder.hpp"

#include "runtime/run_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace wrasse {
namespace {

namespace fs = std::filesystem;

constexpr std::array own_files{"run.json", "metrics.json", recording_file, trace_file};

}  // namespace

void replace_file(const fs::path& file, const std::string& text) {
    const fs::path draft = file.string() + ".part";
    if (!(std::ofstream{draft, std::ios::binary} << text << std::flush)) {
        const std::string cause = std::strerror(errno);
        fs::remove(draft);
        throw std::runtime_error{fmt::format("cannot write {}: {}", file.string(), cause)};
    }
    fs::rename(draft, file);
}

RunFolder::RunFolder(const fs::path& folder) : folder_{fs::absolute(folder)} {
    std::error_code error;
    was_made_ = fs::create_directories(folder, error);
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

void RunFolder::write(const Graph& graph, const RunOptions& options, const Snapshot& snapshot) const {
    if (snapshot.status != Snapshot::Status::running && !snapshot.reached_running && remove_if_untouched()) return;
    replace_file(folder_ / "run.json", to_text(run_json(graph, options, snapshot)));
    replace_file(folder_ / "metrics.json", to_text(metrics_json(graph, snapshot)));
}

bool RunFolder::remove_if_untouched() const {
    for (const fs::path& file : fs::directory_iterator{folder_}) {
        if (std::ranges::count(own_files, file.filename().string()) == 0) return false;
    }
    for (const char* file : own_files) fs::remove(folder_ / file);
    if (was_made_) fs::remove(folder_);
    return true;
}

}  // namespace wrasse
