#include "frames.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace wrasse::steering {
namespace {

namespace fs = std::filesystem;

bool is_image(const fs::path& file) {
    constexpr std::array extensions{".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"};
    return std::ranges::any_of(extensions,
                               [&](const char* each) { return strcasecmp(each, file.extension().c_str()) == 0; });
}

std::vector<FrameId> images_in(const fs::path& folder, std::uint32_t stride) {
    std::vector<fs::path> files;
    for (fs::recursive_directory_iterator entry{folder}; entry != fs::end(entry); ++entry) {
        if (entry->path().filename().native().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (is_image(entry->path()) && entry->is_regular_file()) {
            files.push_back(entry->path());
        }
    }
    std::ranges::sort(files, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
    std::vector<FrameId> frames;
    for (std::size_t i = 0; i < files.size(); i += stride) frames.push_back(canonical_frame({files[i]}));
    return frames;
}

/// A container's own count may be missing or wrong, so the end is found by reading, in a few dozen seeks.
std::vector<FrameId> frames_in(const fs::path& video, std::uint32_t stride, FrameReader& reader) {
    const FrameId first = canonical_frame({video, 0});
    if (reader.read(first).empty()) return {};
    const auto exists = [&](std::uint64_t step) {
        if (step * stride > UINT32_MAX) return false;
        try {
            return !reader.read({first.file, step * stride}).empty();
        } catch (const std::runtime_error&) {
            return false;
        }
    };
    std::uint64_t present = 0;
    std::uint64_t absent = 1;
    while (exists(absent)) present = std::exchange(absent, 2 * absent);
    while (absent - present > 1) {
        const std::uint64_t middle = (present + absent) / 2;
        (exists(middle) ? present : absent) = middle;
    }
    std::vector frames(absent, first);
    for (std::uint32_t step = 0; step < absent; ++step) frames[step].frame = step * stride;
    return frames;
}

}  // namespace

std::vector<FrameId> frames_of(const fs::path& footage, std::optional<std::uint32_t> stride, FrameReader& reader) {
    const bool is_folder = fs::is_directory(footage);
    if (!is_folder && is_image(footage)) return {canonical_frame({footage})};
    std::vector frames = is_folder ? images_in(footage, stride.value_or(1))
                                   : frames_in(footage, stride.value_or(usual_video_stride), reader);
    if (frames.empty()) {
        throw std::runtime_error{
            fmt::format("{} holds no {}", footage.string(),
                        is_folder ? "JPEG, PNG or TIFF images; to label videos, name the files" : "frames")};
    }
    return frames;
}

cv::Mat pixels_of(const FrameId& id, FrameReader& reader) {
    cv::Mat pixels = reader.read(id);
    if (pixels.empty()) throw std::runtime_error{"cannot read " + name_of(id)};
    return pixels;
}

std::string name_of(const FrameId& id) {
    return id.file.filename().string() + (id.frame ? fmt::format(", frame {}", *id.frame) : "");
}

}  // namespace wrasse::steering
