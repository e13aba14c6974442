#include "folder.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "address.hpp"
#include "still.hpp"

namespace wrasse::video {
namespace {

namespace fs = std::filesystem;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Takes the leading digits off `text`, and returns them without their leading zeros.
std::string_view take_number(std::string_view& text) {
    std::string_view digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
    text.remove_prefix(digits.size());
    while (digits.starts_with('0')) digits.remove_prefix(1);
    return digits;
}

int take_letter(std::string_view& text) {
    const int letter = std::tolower(static_cast<unsigned char>(text.front()));
    text.remove_prefix(1);
    return letter;
}

/// The names in a folder that `is_wanted` accepts, in natural order, without hidden ones.
std::vector<std::string> list(const fs::path& folder, bool (*is_wanted)(const fs::directory_entry&)) {
    std::vector<std::string> names;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        std::string name = entry.path().filename();
        if (!name.starts_with('.') && is_wanted(entry)) names.push_back(std::move(name));
    }
    if (error) throw Unreadable(error.message());
    std::ranges::sort(names, naturally_before);
    return names;
}

std::vector<std::string> images_in(const fs::path& folder) {
    return list(folder, [](const fs::directory_entry& entry) {
        std::error_code broken_link;  // Kept, to be counted as a corrupt frame.
        return names_an_image(entry.path()) && (entry.is_regular_file(broken_link) || broken_link);
    });
}

}  // namespace

std::string videos_in(const fs::path& folder) {
    if (!fs::is_directory(folder)) return "";
    const auto names = list(folder, [](const fs::directory_entry& entry) { return names_a_video(entry.path()); });
    if (names.size() <= 1) return names.empty() ? "" : fmt::format("a video ({})", names.front());
    return fmt::format("{} videos ({}, ...)", names.size(), names.front());
}

fs::path locate_images(const fs::path& folder) {
    if (!fs::is_directory(folder) || !images_in(folder).empty()) return folder;
    const std::vector<std::string> names = list(folder, [](const fs::directory_entry& entry) {
        std::error_code no_folder_or_closed;
        return fs::directory_iterator(entry, no_folder_or_closed) != fs::directory_iterator() &&
               !images_in(entry).empty();
    });
    if (names.size() == 1) return folder / names.front();
    if (names.empty()) {
        if (const std::string videos = videos_in(folder); !videos.empty()) {
            throw Unreadable(fmt::format("the folder has no images, but {}; name the video itself", videos));
        }
        throw Unreadable("the folder has no JPEG, PNG or TIFF images; name the folder that holds them, or a video");
    }
    throw Unreadable(fmt::format("its images are in several folders ({}); name one of them", fmt::join(names, ", ")));
}

bool naturally_before(std::string_view a, std::string_view b) {
    std::string_view left = a;
    std::string_view right = b;
    while (!left.empty() && !right.empty()) {
        if (is_digit(left.front()) && is_digit(right.front())) {
            const std::string_view x = take_number(left);
            const std::string_view y = take_number(right);
            if (x != y) return std::pair(x.size(), x) < std::pair(y.size(), y);
        } else if (const int x = take_letter(left), y = take_letter(right); x != y) {
            return x < y;
        }
    }
    return left.empty() && right.empty() ? a < b : left.empty();
}

Folder::Folder(const fs::path& path, double fps, std::uint64_t first) : period_(1e9 / fps) {
    if (fs::is_directory(path)) {
        folder_ = path;
        names_ = images_in(folder_);
    } else {
        folder_ = path.parent_path();
        names_.push_back(path.filename());
    }
    Folder::skip(first);
}

std::optional<Picture> Folder::next() {
    if (position_ == names_.size()) return std::nullopt;
    Picture picture = read(position_);
    picture.source = names_[position_];
    picture.time = std::llround(static_cast<double>(position_++) * period_);
    picture.period = std::llround(period_);
    if (!brightest_ && picture.pixels && brightest_of_16_bits(*picture.pixels)) {
        brightest_ = brightest_of_sample(names_.size(), [this](std::size_t index) { return read(index); });
    }
    picture.brightest = brightest_.value_or(0);
    return picture;
}

void Folder::skip(std::uint64_t frames) { position_ += std::min<std::uint64_t>(frames, names_.size() - position_); }

Picture Folder::read(std::size_t index) const {
    try {
        return read_still(folder_ / names_[index]);
    } catch (const Unreadable& error) {
        return {.fault = error.what()};
    }
}

}  // namespace wrasse::video
