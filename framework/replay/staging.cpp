#include "replay/staging.hpp"

#include "host/builds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace wrasse::replay {
namespace {

namespace fs = std::filesystem;

bool is_unchanged(const record::InputFile& recorded) {
    const fs::path path = recorded.path.view();
    if (std::error_code error; !recorded.existed || fs::file_size(path, error) != recorded.bytes.size()) return false;
    std::ifstream file{path, std::ios::binary};
    return std::equal(recorded.bytes.begin(), recorded.bytes.end(), std::istreambuf_iterator<char>{file},
                      [](std::uint8_t was, char is) { return was == static_cast<std::uint8_t>(is); });
}

}  // namespace

Staging::Staging(const Recording& recording, const std::vector<fs::path>& plugin_places, const fs::path& folder)
    : recording_{recording}, installed_{plugin_places}, chosen_{installed_}, graph_(recording.graph) {
    std::map<std::string, std::string> first_builds;
    const auto note_build = [&](const Json& node) {
        const std::string type = node.value("type", "");
        const std::string sha256 = node.value("sha256", "");
        if (first_builds.emplace(type, sha256).first->second != sha256) rebuilt_in_run_.insert(type);
    };
    for (const Json& node : graph_["nodes"]) note_build(node);
    for (const Recording::TimedChange& change : recording.changes) note_build(change.resolved);

    for (const auto& [path, file] : recording.files) {
        if (is_unchanged(file)) continue;
        relocated_[path] =
            fs::absolute(folder) / "files" / std::to_string(relocated_.size()) / fs::path{path}.filename();
    }
}

void Staging::put_files() const {
    for (const auto& [path, place] : relocated_) {
        const record::InputFile& file = recording_.files.at(path);
        fs::create_directories(place.parent_path());
        if (!file.existed) continue;
        std::ofstream copy{place, std::ios::binary};
        if (!copy.write(reinterpret_cast<const char*>(file.bytes.data()),
                        static_cast<std::streamsize>(file.bytes.size()))
                 .flush()) {
            throw std::runtime_error{fmt::format("cannot write {}", place.string())};
        }
    }
}

Graph Staging::graph(const Overrides& overrides) { return resolve(graph_, overrides, ""); }

GraphNode Staging::node(const Recording::TimedChange& change) {
    graph_["nodes"][change.node] = change.resolved;
    const Graph changed = resolve(graph_, {}, change.node);
    return changed.nodes.at(changed.find(change.node).value());
}

/// Two nodes of one type may have two builds, and only that of the node `changed` matters then.
Graph Staging::resolve(Json graph, const Overrides& overrides, const std::string& changed) {
    for (Json& node : graph["nodes"]) {
        choose_build(node);
        relocate_files(node);
        // What kept to its limits in the run must not exceed them at another pace, or on another machine.
        node.erase("memory_mb");
        if (node.contains("deadline_s")) node["deadline_s"] = std::max(node.value("deadline_s", 0.0), 60.0);
    }
    if (!changed.empty()) choose_build(graph["nodes"][changed]);
    Graph resolved = resolve_again(to_text(graph), recording_.file, overrides, chosen_);
    resolved.file = recording_.graph_file;
    return resolved;
}

void Staging::choose_build(const Json& node) {
    const std::string type = node.value("type", "");
    const std::string sha256 = node.value("sha256", "");
    if (!builds_.contains({type, sha256})) {
        std::optional<NodeType> build;
        if (installed_.offers(type)) build = installed_.load(type);
        const bool is_other = !build || build->library->sha256() != sha256;
        if (is_other && (!build || rebuilt_in_run_.contains(type))) {
            if (Catalogue kept{{kept_build(sha256)}}; kept.offers(type)) build = kept.load(type);
        }
        if (!build) return;
        if (build->library->sha256() != sha256) other_builds_.insert(build->library->file());
        builds_.emplace(std::pair{type, sha256}, *build);
    }
    chosen_.pin(builds_.at({type, sha256}));
}

void Staging::relocate_files(Json& node) const {
    for (const char* key : {"params", "defaults"}) {
        if (!node.contains(key)) continue;
        for (Json& value : node[key]) {
            const auto moved = value.is_string() ? relocated_.find(value.get<std::string>()) : relocated_.end();
            if (moved != relocated_.end()) value = moved->second;
        }
    }
}

std::vector<std::string> Staging::differences() const {
    std::vector<std::string> found;
    found.reserve(other_builds_.size());
    for (const std::string& file : other_builds_) found.push_back(file + " is not the build that was recorded");
    if (recording_.wrasse_version != WRASSE_VERSION) {
        found.push_back(
            fmt::format("the recording is by Wrasse {}, and this is {}", recording_.wrasse_version, WRASSE_VERSION));
    }
    if (const std::string kernels = record::vector_kernels(); kernels != recording_.kernels) {
        found.push_back(
            fmt::format("the vector kernels were for '{}', and here they are for '{}'", recording_.kernels, kernels));
    }
    return found;
}

}  // namespace wrasse::replay
