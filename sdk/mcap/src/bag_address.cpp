#include <algorithm>
#include <array>
#include <cstring>
#include <wrasse/mcap/bag_address.hpp>

namespace wrasse::mcap {
namespace {

namespace fs = std::filesystem;

/// Kinds that cannot be read count too, so that the reader can say what to do with them.
bool names_a_bag(std::string_view name) {
    constexpr std::array<std::string_view, 6> endings{".mcap", ".bag",       ".bag.active",
                                                      ".db3",  ".mcap.zstd", ".db3.zstd"};
    return std::ranges::any_of(endings, [&](std::string_view ending) {
        return name.size() >= ending.size() &&
               strncasecmp(name.data() + name.size() - ending.size(), ending.data(), ending.size()) == 0;
    });
}

}  // namespace

BagAddress::BagAddress(const fs::path& address) : path(address) {
    const std::string& text = address.native();
    const std::size_t mark = text.rfind('#');
    std::error_code absent;
    if (mark == std::string::npos || fs::exists(address, absent) || !fs::exists(text.substr(0, mark), absent)) return;
    path = text.substr(0, mark);
    topic = absolute_topic(text.substr(mark + 1));
}

std::vector<fs::path> BagAddress::files() const {
    std::error_code ignored;  // Opening it will say what is wrong.
    if (!fs::is_directory(path, ignored))
        return names_a_bag(path.native()) ? std::vector{path} : std::vector<fs::path>{};
    if (fs::exists(path / "dive.mcap", ignored)) return {path / "dive.mcap"};

    // A recorder that is killed leaves no metadata.yaml. A bag that lies among other things is not what a folder means.
    const bool is_declared = fs::exists(path / "metadata.yaml", ignored);
    std::vector<fs::path> parts;
    for (const auto& entry : fs::directory_iterator(path, ignored)) {
        const std::string name = entry.path().filename();
        if (name.starts_with('.') || name.ends_with(".csv")) continue;  // Labels may be saved beside it.
        if (names_a_bag(name)) {
            parts.push_back(entry.path());
        } else if (!is_declared) {
            return {};
        }
    }
    std::ranges::sort(parts, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
    return parts;
}

fs::path BagAddress::at(const fs::path& other) const {
    return topic.empty() ? other.native() : other.native() + '#' + topic;
}

std::string absolute_topic(std::string_view topic) {
    return topic.empty() || topic.starts_with('/') ? std::string(topic) : '/' + std::string(topic);
}

}  // namespace wrasse::mcap
