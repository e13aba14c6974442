#include "address.hpp"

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

Address::Address(std::string_view uri) {
    if (uri.starts_with("file://")) uri.remove_prefix(7);
    location = uri;
    const std::size_t colon = uri.find("://");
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

bool names_a_writable_video(const fs::path& file) { return has_extension(file, {".mp4", ".mov", ".mkv"}); }

}  // namespace wrasse::video
