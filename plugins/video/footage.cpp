#include "footage.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "folder.hpp"
#include "image_topic.hpp"
#include "recording.hpp"
#include "stream.hpp"

namespace wrasse::video {

Footage::Footage(Address address, Selection selection, ReadContext context)
    : address_(std::move(address)), selection_(selection), context_(std::move(context)) {
    av_log_set_level(AV_LOG_QUIET);           // Faults are reported once, with the input's name.
    if (address_.can_block()) libavformat();  // Before the clock starts.
    try {
        if (!address_.can_block()) open();
    } catch (const Unreadable& error) {
        throw named(error);
    }
}

Unreadable Footage::named(const Unreadable& error) const {
    return Unreadable(fmt::format("cannot read {}: {}", address_.shown, error.what()));
}

void Footage::open() {
    if (address_.is_local()) {
        std::error_code error;
        const auto status = std::filesystem::status(address_.location, error);
        if (error) throw Unreadable(error.message());
        if (is_regular_file(status) && std::filesystem::is_empty(address_.location)) throw Unreadable("it is empty");
    } else if (!address_.scheme.starts_with("rtsp") && !avio_find_protocol_name(address_.location.c_str())) {
        throw Unreadable("its scheme is unknown; use a path, or rtsp, rtp, udp, tcp or http");
    }
    const bool is_first_pass = !reader_;
    reader_.reset();
    taken_ = sound_ = 0;
    timeline_.splice();
    if (address_.kind == Address::Kind::images) {
        const std::string found = locate_images(address_.location);
        if (const std::string videos = is_first_pass ? videos_in(address_.location) : ""; !videos.empty()) {
            context_.warn(fmt::format("{} also holds {}; only its images are read", address_.shown, videos));
        }
        if (found != address_.location) {
            context_.note(fmt::format("{} has no images of its own; reading {}", address_.shown, found));
            address_.location = found;
        }
        reader_ = std::make_unique<Folder>(address_.location, selection_.fps, selection_.first);
    } else if (address_.kind == Address::Kind::bag) {
        reader_ = std::make_unique<ImageTopic>(address_, context_, selection_.first);
    } else if (address_.is_live()) {
        reader_ = std::make_unique<LiveStream>(address_, context_);
        reader_->skip(selection_.first);
    } else {
        reader_ = std::make_unique<Recording>(address_, context_, selection_.first);
    }
}

std::optional<Picture> Footage::next_of_pass() {
    while (!context_.stopping() && (selection_.count == 0 || sound_ < selection_.count)) {
        const std::uint64_t connection = reader_->reconnections();
        if (taken_ > 0) reader_->skip(selection_.stride - 1);
        std::optional<Picture> picture = reader_->next();
        if (!picture) break;
        if (address_.is_live() && reader_->reconnections() != connection) timeline_.splice();
        ++taken_;
        if (picture->pixels) {
            ++sound_;
            return picture;
        }
        count_corrupt(*picture);
    }
    if (sound_ > 0 || context_.stopping()) return std::nullopt;
    if (taken_ > 0) throw Unreadable(fmt::format("no frame is readable ({} tried; the last: {})", taken_, last_fault_));
    throw Unreadable(selection_.first > 0 ? fmt::format("it ends before frame {}; lower \"first\"", selection_.first)
                                          : "it has no frames");
}

void Footage::count_corrupt(const Picture& picture) {
    last_fault_ = picture.fault;
    ++corrupt_;
    if (corrupt_ <= 8 || std::has_single_bit(corrupt_)) {
        context_.warn(fmt::format("skipped corrupt frame {} ({}): {}; {} so far",
                                  selection_.first + (taken_ - 1) * selection_.stride, picture.source, picture.fault,
                                  corrupt_));
    }
}

std::optional<Footage::Shot> Footage::read(const Allocate& allocate) try {
    if (!reader_) open();
    std::optional<Picture> picture = next_of_pass();
    if (!picture && selection_.loop && address_.kind != Address::Kind::pipe && !context_.stopping()) {
        open();
        picture = next_of_pass();
    }
    if (!picture) return std::nullopt;
    converter_.convert(*picture, allocate);
    const std::int64_t period = picture->period * static_cast<std::int64_t>(selection_.stride);
    return Shot{timeline_.place(picture->time, period), std::move(picture->source), picture->time.value_or(0)};
} catch (const Unreadable& error) {
    if (context_.stopping()) return std::nullopt;
    throw named(error);
}

std::optional<std::uint64_t> Footage::length() const {
    if (selection_.loop) return std::nullopt;
    std::optional<std::uint64_t> frames = reader_ ? reader_->length() : std::nullopt;
    if (frames) frames = (*frames - std::min(*frames, selection_.first) + selection_.stride - 1) / selection_.stride;
    if (selection_.count > 0) frames = std::min(frames.value_or(selection_.count), selection_.count);
    return frames;
}

}  // namespace wrasse::video
