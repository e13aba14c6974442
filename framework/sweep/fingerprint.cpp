#include "sweep/fingerprint.hpp"

#include "graph/resolved.hpp"

#include <fmt/core.h>
#include <wrasse/hosting/hash.hpp>

#include <fstream>

namespace wrasse::sweep {
namespace {

namespace fs = std::filesystem;

/// A file counts by its size and its first 64 MB, and a folder by the names and sizes of its files. Uncompressed
/// images all have one size, so the contents of the middle one count too.
std::uint64_t hash_contents(const fs::path& file) {
    constexpr std::uintmax_t most_bytes = 64 * megabyte;
    hosting::Hash hash;
    std::error_code unreadable;  // The node will say what is wrong with it.
    if (fs::is_regular_file(file, unreadable)) {
        const std::uintmax_t size = fs::file_size(file, unreadable);
        std::string bytes(std::min(size, most_bytes), '\0');
        std::ifstream{file, std::ios::binary}.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        hash.add(size).add(bytes);
    }
    std::map<std::string, std::uintmax_t> sizes;
    for (const fs::directory_entry& entry : fs::directory_iterator{file, unreadable}) {
        const std::string name = entry.path().filename();
        if (!name.starts_with('.') && entry.is_regular_file(unreadable)) sizes[name] = entry.file_size(unreadable);
    }
    for (const auto& [name, size] : sizes) hash.add(name).add(size);
    if (!sizes.empty()) hash.add(hash_contents(file / std::next(sizes.begin(), std::ssize(sizes) / 2)->first));
    return hash.value();
}

}  // namespace

fs::path file_behind(const std::string& parameter) {
    if (!parameter.starts_with('/')) return {};  // Resolving has made every file's path absolute.
    std::error_code unreadable;
    return fs::exists(parameter, unreadable) ? parameter : parameter.substr(0, parameter.rfind('#'));
}

std::uint64_t Fingerprints::of(Graph graph) {
    for (GraphNode& node : graph.nodes) {
        of_contents(node.type.library->file());  // Its hash in the graph is that of when it was loaded.
        node.containment.memory_bytes = 0;       // Its default is a share of this machine's.
        for (std::size_t index = 0; index < node.params.size(); ++index) {
            if (node.declared().params[index].kind != WRASSE_PATH) continue;
            auto& path = std::get<std::string>(node.params[index]);
            if (const fs::path file = file_behind(path); !file.empty()) {
                path.replace(0, file.native().size(), std::to_string(of_contents(file)));
            }
        }
    }
    return hosting::Hash{}.add(WRASSE_VERSION).add(to_text(write_resolved(graph))).value();
}

std::uint64_t Fingerprints::of_contents(const fs::path& file) {
    std::error_code unreadable;
    const fs::file_time_type written = fs::last_write_time(file, unreadable);
    if (const auto known = contents_.find(file); known != contents_.end() && known->second.written == written) {
        return known->second.hash;
    }
    const std::uint64_t hash = hash_contents(file);
    Contents& known = contents_.try_emplace(file, Contents{written, hash}).first->second;
    if (known.hash != hash) throw std::runtime_error{fmt::format("{} has changed", file.string())};
    known.written = written;
    return hash;
}

}  // namespace wrasse::sweep
