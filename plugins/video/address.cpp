#include "address.hpp"

#include <wrasse/mcap/bag_address.hpp>

#include <algorithm>
#include <cctype>
#include <initializer_list>

namespace wrasse::video {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& file, std::initializer_list<std::string_view> extensions) {
    std::string extension = file.extension();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return std::ranges::count(extensions, extension) > 0;
}

Address::Kind kind_of_path(const fs::path& path) {
    std::error_code ignored;  // Opening it will say what is wrong.
    const fs::file_status status = fs::status(path, ignored);
    if (fs::is_character_file(status) || path.native().starts_with("/dev/video")) return Address::Kind::camera;
    if (fs::is_fifo(status)) return Address::Kind::pipe;
    if (fs::is_directory(status) || names_an_image(path)) return Address::Kind::images;
    return has_extension(path, {".sdp"}) ? Address::Kind::stream : Address::Kind::file;
}

}  // namespace

Address::Address(std::string_view uri, std::string_view chosen_topic) : topic(mcap::absolute_topic(chosen_topic)) {
    if (uri.starts_with("file://")) uri.remove_prefix(7);
    location = uri;
    const std::size_t colon = uri.find("://");
    const mcap::BagAddress bag(location);
    if (colon == std::string_view::npos && !bag.files().empty()) {
        if (!topic.empty() && !bag.topic.empty() && topic != bag.topic) {
            throw std::invalid_argument("'uri' names the topic " + bag.topic +
                                        " and 'topic' another; keep one of them");
        }
        if (topic.empty()) topic = bag.topic;
        kind = Kind::bag;
        shown = location = bag.path;
        name = (bag.path.has_filename() ? bag.path : bag.path.parent_path()).filename();
        return;
    }
    if (std::error_code absent; !topic.empty() && fs::exists(bag.path, absent)) {
        throw std::invalid_argument("'topic' is set, but " + location + " is no recording or bag; leave it empty");
    }
    if (colon == std::string_view::npos) {
        kind = kind_of_path(location);
        shown = location;
        name = fs::path(location).filename();
        return;
    }
    scheme = uri.substr(0, colon);
    std::string_view rest = uri.substr(colon + 3);
    if (const auto at = rest.substr(0, rest.find('/')).rfind('@'); at != std::string_view::npos) {
        rest.remove_prefix(at + 1);
    }
    name = shown = scheme + "://" + std::string(rest.substr(0, rest.find('?')));
    if ((scheme == "http" || scheme == "https") && has_extension(shown, {".mp4", ".m4v", ".mov", ".mkv", ".avi"})) {
        kind = Kind::download;
        name = fs::path(shown).filename();
    }
}

bool names_an_image(const fs::path& file) {
    return has_extension(file, {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".pgm", ".ppm", ".webp"});
}

bool names_a_video(const fs::path& file) {
    return has_extension(file, {".mp4", ".m4v", ".mov", ".mkv", ".avi", ".mts", ".m2ts", ".ts", ".mpg", ".webm"});
}

bool names_a_writable_video(const fs::path& file) { return has_extension(file, {".mp4", ".mov", ".mkv"}); }

}  // namespace wrasse::video
