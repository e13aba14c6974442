#include "demuxer.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include <fmt/format.h>

namespace wrasse::video {
namespace {

using Kind = Address::Kind;

constexpr double most_frames_cut_off = 1e7;

const AVInputFormat* camera_driver() {
    static const AVInputFormat* const driver = [] {
        reinterpret_cast<void (*)()>(dlsym(libavdevice(), "avdevice_register_all"))();
        return av_find_input_format("v4l2");
    }();
    return driver;
}

Owned<AVDictionary> parse_options(const std::string& text) {
    AVDictionary* parsed = nullptr;
    const int status = av_dict_parse_string(&parsed, text.c_str(), "=", ",", 0);
    Owned<AVDictionary> options(parsed);
    if (status < 0) throw Unreadable(fmt::format("the options \"{}\" are not of the form key=value,key=value", text));
    return options;
}

std::string default_options(const Address& address) {
    if (address.kind != Kind::stream) return "";
    // A key frame arrives as one burst of datagrams. TCP, where RTSP offers it, loses none.
    return std::string("buffer_size=4194304,overrun_nonfatal=1,rtsp_flags=prefer_tcp,") +
           (address.is_local() ? "protocol_whitelist='file,udp,rtp'," : "");
}

/// Cover art and text files, which FFmpeg can draw, are not footage.
bool is_footage(const AVStream& stream) {
    const AVCodecID codec = stream.codecpar->codec_id;
    return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !(stream.disposition & AV_DISPOSITION_ATTACHED_PIC) &&
           codec != AV_CODEC_ID_ANSI && codec != AV_CODEC_ID_BINTEXT;
}

}  // namespace

Demuxer::Demuxer(const Address& address, const ReadContext& context) : address_(address), context_(context) {
    const bool is_camera = address.kind == Kind::camera;
    const AVInputFormat* driver = is_camera ? camera_driver() : nullptr;
    const Owned<AVDictionary> chosen = parse_options(context.options);
    std::string url = address.location;
    if (address.kind == Kind::pipe) {
        url = open_pipe();
    } else if (address.is_local() && !is_camera) {
        url = "file:" + url;  // Or a colon in its name would end a protocol's.
    }

    AVDictionary* options = parse_options(default_options(address)).release();
    av_dict_copy(&options, chosen.get(), 0);
    AVFormatContext* format = avformat_alloc_context();
    format->interrupt_callback = {[](void* self) -> int { return static_cast<Demuxer*>(self)->is_interrupted(); },
                                  this};
    if (is_camera) format->flags |= AVFMT_FLAG_NONBLOCK;  // Its driver ignores the callback.
    restart_timeout();
    const int status = avformat_open_input(&format, url.c_str(), driver, &options);
    const Owned<AVDictionary> unused(options);
    format_.reset(format);

    if (is_camera && status == AVERROR(ENOTTY)) throw Unreadable("it is not a V4L2 camera");
    if (status == AVERROR_INVALIDDATA) throw Unreadable("it is not a video, or its recording was never finished");
    check(status);
    for (AVDictionaryEntry* option = nullptr;
         (option = av_dict_get(chosen.get(), "", option, AV_DICT_IGNORE_SUFFIX));) {
        if (av_dict_get(unused.get(), option->key, nullptr, 0)) {
            throw Unreadable(fmt::format("FFmpeg has no option \"{}\" for this kind of input", option->key));
        }
    }
    if (!address.is_live()) choose_stream();  // It reads seconds ahead, which would leave a live input that far behind.
}

/// FFmpeg's own open would wait for a writer beyond the callback's reach.
std::string Demuxer::open_pipe() {
    pollfd pipe{
        .fd = open(address_.location.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), .events = POLLIN, .revents = 0};
    if (pipe.fd < 0) check(AVERROR(errno));
    pipe_.reset(fdopen(pipe.fd, "r"));
    while (poll(&pipe, 1, 20) <= 0 && !context_.stopping()) continue;
    return fmt::format("pipe:{}", pipe.fd);
}

void Demuxer::choose_stream() {
    check(avformat_find_stream_info(format_.get(), nullptr));
    index_ = av_find_best_stream(format_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index_ < 0 || !is_footage(stream())) throw Unreadable("it holds no video");
}

Owned<AVPacket> Demuxer::next() {
    restart_timeout();
    Owned<AVPacket> packet(av_packet_alloc());
    for (int faults = 0;; av_packet_unref(packet.get())) {
        const int status = av_read_frame(format_.get(), packet.get());
        if (is_interrupted()) check(AVERROR_EXIT);
        if (format_->pb && (status < 0 || (packet->flags & AV_PKT_FLAG_CORRUPT))) check(format_->pb->error);
        if (status == AVERROR(EAGAIN)) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        } else if (status == AVERROR_EOF || status == AVERROR_INVALIDDATA) {
            if (status == AVERROR_EOF || avio_feof(format_->pb)) return nullptr;
            if (++faults == 10'000) check(status);  // Demuxers find their footing again after damage.
        } else {
            check(status);
            const auto start = static_cast<double>(std::max(packet->pts, packet->dts));
            const double tick = av_q2d(format_->streams[packet->stream_index]->time_base);
            reached_ = std::max(reached_, (start + static_cast<double>(packet->duration)) * tick);
            if (index_ < 0 && is_footage(*format_->streams[packet->stream_index])) index_ = packet->stream_index;
            if (packet->stream_index == index_ && packet->size > 0) return packet;
        }
    }
}

std::int64_t Demuxer::period() const {
    const AVRational rate = av_guess_frame_rate(format_.get(), &stream(), nullptr);
    return rate.num > 0 && rate.den > 0 ? av_rescale_q(1, av_inv_q(rate), nanosecond) : 0;
}

std::optional<std::uint64_t> Demuxer::length() const {
    if (stream().nb_frames > 0) return stream().nb_frames;
    if (format_->duration <= 0 || period() == 0) return std::nullopt;
    return av_rescale(format_->duration, nanosecond.den / AV_TIME_BASE, period());
}

bool Demuxer::is_finite() const { return !address_.is_local() && format_->pb && avio_size(format_->pb) > 0; }

/// In seconds, for the formats that state their length at the start and keep their index at the end.
std::optional<double> Demuxer::promised_end() const {
    const std::string_view format = format_->iformat->name;
    if (format == "avi") return static_cast<double>(stream().nb_frames) * av_q2d(stream().time_base);
    if (!format.starts_with("matroska") || format_->duration_estimation_method != AVFMT_DURATION_FROM_STREAM) return {};
    return static_cast<double>(format_->duration) / AV_TIME_BASE;
}

int Demuxer::frames_cut_off() const {
    if (const auto end = promised_end(); end && period() > 0) {
        constexpr double slack = 2.5;  // Frames. Writers differ on how long the last one lasts.
        const double frames = (*end - reached_) * nanosecond.den / static_cast<double>(period());
        // A recorder that never finished its file may have left any number there.
        return frames > slack && frames < most_frames_cut_off ? static_cast<int>(std::lround(frames)) : 0;
    }
    const std::int64_t size = format_->pb ? avio_size(format_->pb) : 0;
    int frames = 0;
    for (int i = 0; size > 0 && i < avformat_index_get_entries_count(&stream()); ++i) {
        frames += avformat_index_get_entry(&stream(), i)->pos >= size;
    }
    return frames;
}

void Demuxer::restart_timeout() { heard_ = std::chrono::steady_clock::now(); }

bool Demuxer::is_interrupted() const {
    const bool can_stall = address_.is_live() || address_.kind == Kind::download;
    return context_.stopping() || (can_stall && std::chrono::steady_clock::now() - heard_ > context_.timeout);
}

int Demuxer::check(int status) const {
    if (status == AVERROR_EXIT || (status < 0 && is_interrupted()))
        throw Unreadable(fmt::format("no video came for {} s", context_.timeout.count()));
    return readable(status);
}

}  // namespace wrasse::video
