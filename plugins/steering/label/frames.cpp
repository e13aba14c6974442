#include "frames.hpp"

#include "common/footage.hpp"

#include <wrasse/mcap/bag_address.hpp>

#include <fmt/core.h>
extern "C" {
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
}

#include <algorithm>
#include <array>
#include <cstring>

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

/// Counts packets, which is quick. The count in a file's header may be missing, or wrong if it was cut short.
std::uint32_t most_frames_in(const fs::path& video) {
    av_log_set_level(AV_LOG_QUIET);
    AVFormatContext* opened = avformat_alloc_context();
    av_opt_set(opened, "protocol_whitelist", "file", 0);
    const int status = avformat_open_input(&opened, video.c_str(), nullptr, nullptr);
    const auto close = [](AVFormatContext* each) { avformat_close_input(&each); };
    const std::unique_ptr<AVFormatContext, decltype(close)> input{opened};
    if (status < 0 || avformat_find_stream_info(opened, nullptr) < 0) {
        throw std::runtime_error{fmt::format("cannot read {} as a video", video.string())};
    }
    const int stream = av_find_best_stream(opened, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    std::uint32_t count = 0;
    for (AVPacket packet{}; av_read_frame(opened, &packet) >= 0; av_packet_unref(&packet)) {
        count += packet.stream_index == stream && (packet.flags & AV_PKT_FLAG_DISCARD) == 0;
    }
    return count;
}

std::uint32_t frames_on_topic(const fs::path& bag) {
    const double frames = common::open_footage(bag, 0, 1)->stop().metrics().at("topic_frames");
    return static_cast<std::uint32_t>(std::min<double>(frames, UINT32_MAX));
}

bool is_bag(const fs::path& footage) { return !mcap::BagAddress(footage).files().empty(); }

std::vector<FrameId> frames_in(const fs::path& video, std::uint32_t stride, FrameReader& reader) {
    const fs::path file = canonical_frame({video}).file;
    const std::uint32_t most = is_bag(file) ? frames_on_topic(file) : most_frames_in(file);
    std::vector<FrameId> frames;
    for (std::uint64_t frame = 0; frame < most; frame += stride) frames.push_back({file, frame});

    const auto is_past_the_end = [&](const FrameId& id) {
        try {
            return reader.read(id).empty();
        } catch (const std::runtime_error&) {
            return false;  // It is damaged, as the page will say.
        }
    };
    // Some videos have more packets than frames, as when each holds one field.
    if (!frames.empty() && is_past_the_end(frames.back())) {
        frames.erase(std::ranges::find_if(frames, is_past_the_end), frames.end());
    }
    return frames;
}

}  // namespace

std::vector<FrameId> frames_of(const fs::path& footage, std::optional<std::uint32_t> stride, FrameReader& reader) {
    const bool is_folder = fs::is_directory(footage) && !is_bag(footage);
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
    const mcap::BagAddress address(id.file);
    return address.at(address.path.filename()).string() + (id.frame ? fmt::format(", frame {}", *id.frame) : "");
}

}  // namespace wrasse::steering
