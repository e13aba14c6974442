#include "page.hpp"

#include <dirent.h>
#include <sys/file.h>

#include <fstream>
#include <map>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "common/replace_file.hpp"
#include "markup.hpp"
#include "style.hpp"

namespace wrasse::report {
namespace {

namespace fs = std::filesystem;

/// The markup in each place from each node. On the page, each part is followed by a line that says which it was. Users'
/// text cannot forge that line, since escape() leaves no '<'.
using Parts = std::map<std::pair<Place, std::string>, std::string>;
constexpr std::string_view part_end = "<!-- end of part ";
constexpr std::string_view comment_end = " -->";

Parts read_parts(const fs::path& file) {
    Parts parts;
    std::ifstream stream(file, std::ios::binary);
    std::string html;
    for (std::string line; std::getline(stream, line);) {
        if (!line.starts_with(part_end)) {
            html += line + '\n';
            continue;
        }
        const std::string label = line.substr(part_end.size(), line.rfind(comment_end) - part_end.size());
        parts[{Place{std::stoi(label)}, label.substr(label.find(' ') + 1)}] = std::exchange(html, {});
    }
    return parts;
}

std::string join(const Parts& parts) {
    std::string whole;
    for (const auto& [label, html] : parts) {
        if (label.first == Place::heading && !whole.empty()) continue;
        whole += fmt::format("{}{}{} {}{}\n", html, part_end, static_cast<int>(label.first), label.second, comment_end);
    }
    return whole.append(page::closing);
}

std::string markup(const Heading& heading) { return page::opening(heading.title, heading.subtitle, style); }

std::string markup(const Section& section) {
    const std::string title = section.title.empty() ? "" : fmt::format("<h2>{}</h2>", escape(section.title));
    return fmt::format("<section>{}\n{}</section>\n", title, section.html);
}

/// Keeps other threads and processes from publishing in a folder while it lives.
class FolderLock {
public:
    explicit FolderLock(const fs::path& folder) : folder_(opendir(folder.c_str())) {
        while (!folder_ || flock(dirfd(folder_.get()), LOCK_EX) != 0) {
            if (errno != EINTR)
                throw std::system_error(errno, std::generic_category(), "cannot lock " + folder.string());
        }
    }

private:
    struct Close {
        void operator()(DIR* folder) const { closedir(folder); }
    };
    std::unique_ptr<DIR, Close> folder_;
};

}  // namespace

void publish(const fs::path& folder, const std::string& node, const Heading& heading,
             std::span<const Section> sections) {
    const std::string author = escape(node);
    const bool is_titled = !heading.title.empty();
    // '~' sorts after any node's path.
    Parts own{{{Place::heading, is_titled ? author : "~"}, markup(is_titled ? heading : Heading{"Dive report", ""})}};
    for (const Section& section : sections) {
        const bool is_shared = section.place == Place::alerts || section.place == Place::run;
        if (!section.html.empty()) own[{section.place, is_shared ? "" : author}] += markup(section);
    }

    const FolderLock lock(folder);
    const fs::path file = folder / "report.html";
    Parts earlier = read_parts(file);
    std::erase_if(earlier, [&](const auto& part) { return part.first.second == author; });
    own.merge(earlier);
    common::replace_file(file, join(own));
}

}  // namespace wrasse::report
