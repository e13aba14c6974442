#include "decoder.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "ffmpeg_version.hpp"

namespace wrasse::video {
namespace {

constexpr std::size_t reorder_depth = 32;  // No codec holds back more frames than this.

/// DV, HDV and DVD store pixels that are not square. A ratio beyond those that any format uses is a writer's mistake.
double pixel_aspect(const AVFrame& frame, const AVStream& stream) {
    const AVRational ratio =
        stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : frame.sample_aspect_ratio;
    const double aspect = ratio.den > 0 ? av_q2d(ratio) : 1;
    return aspect >= 1.0 / 3 && aspect <= 3 ? aspect : 1;
}

}  // namespace

std::optional<Decoder::Bookmark> Decoder::find(std::uint64_t frame, const Address& address,
                                               const ReadContext& context) {
    Demuxer demuxer(address, context);
    if (demuxer.stream().codecpar->field_order > AV_FIELD_PROGRESSIVE) return std::nullopt;  // A packet may be a field.
    std::vector<Bookmark> keys;
    std::vector<std::int64_t> shown;
    std::int64_t last_dts = AV_NOPTS_VALUE;
    for (std::uint64_t count = 0; shown.size() <= frame + reorder_depth; ++count) {
        const Owned<AVPacket> packet = demuxer.next();
        if (!packet) break;
        if (packet->pts == AV_NOPTS_VALUE || packet->dts < last_dts) return std::nullopt;
        last_dts = packet->dts;
        if (packet->flags & AV_PKT_FLAG_KEY) keys.push_back({count, packet->pts});
        if (keys.empty() || packet->pts < keys.front().pts) return std::nullopt;
        if (!(packet->flags & AV_PKT_FLAG_DISCARD)) shown.push_back(packet->pts);
    }
    std::ranges::sort(shown);
    if (frame >= shown.size() || std::ranges::adjacent_find(shown) != shown.end()) return std::nullopt;
    const auto later = std::ranges::find_if(keys, [&](const Bookmark& key) { return key.pts > shown[frame]; });
    // One key frame earlier than needed: after an open group's key frame, H.264's decoder holds some frames back.
    return Bookmark{(later - std::min<std::ptrdiff_t>(2, later - keys.begin()))->key_packet, shown[frame]};
}

Decoder::Decoder(const Address& address, const ReadContext& context, Bookmark start)
    : demuxer_(address, context), source_(address.name), threads_(context.threads), first_pts_(start.pts) {
    for (std::uint64_t i = 0; i < start.key_packet; ++i) demuxer_.next();
}

void Decoder::open_codec() {
    const AVStream& stream = demuxer_.stream();
    const AVCodecID id = stream.codecpar->codec_id;
    const AVCodec* codec = avcodec_find_decoder(id);
    if (!codec) throw Unreadable(fmt::format("FFmpeg has no decoder for its codec ({})", avcodec_get_name(id)));
    codec_.reset(avcodec_alloc_context3(codec));
    readable(avcodec_parameters_to_context(codec_.get(), stream.codecpar));
    codec_->pkt_timebase = stream.time_base;
    codec_->thread_count = threads_;
    codec_->max_pixels = largest_frame;
    // Decoders of lone images hide damage unless told to fail on it. The others mark the frame, and if told to fail
    // would also reject sound frames for a camera's malformed metadata.
    if (avcodec_descriptor_get(id)->props & AV_CODEC_PROP_INTRA_ONLY) codec_->err_recognition = AV_EF_EXPLODE;
    readable(avcodec_open2(codec_.get(), nullptr, nullptr));
}

/// Gives the codec the next packet, or the end. False if it rejects that.
bool Decoder::feed() {
    const Owned<AVPacket> packet = demuxer_.next();
    if (!codec_) {
        if (!packet) throw Unreadable("it holds no video");
        open_codec();
    }
    if (avcodec_send_packet(codec_.get(), packet.get()) >= 0) return true;
    if (packet && packet->pts < first_pts_) return true;
    if (packet && packet->pts != AV_NOPTS_VALUE && threads_ == 1) reported_.push_back(packet->pts);
    if (reported_.size() > reorder_depth) reported_.pop_front();
    return false;
}

std::optional<Picture> Decoder::next() {
    Owned<AVFrame> frame(av_frame_alloc());
    while (true) {
        const int status = codec_ ? avcodec_receive_frame(codec_.get(), frame.get()) : AVERROR(EAGAIN);
        if (status == AVERROR_EOF) return std::nullopt;
        if (status == AVERROR(EAGAIN)) {
            if (!feed()) return describe(nullptr);
        } else if (status < 0) {
            return describe(nullptr);
        } else if (frame->pts >= first_pts_ && std::erase(reported_, frame->pts) == 0) {
            first_pts_ = Bookmark{}.pts;
            return describe(std::move(frame));
        }
    }
}

Picture Decoder::describe(Owned<AVFrame> frame) const {
    if (!frame || frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT)) {
        return {.fault = "its data is damaged", .source = source_};
    }
    Picture picture{.orientation = Orientation::of(*frame, display_matrix(demuxer_.stream())),
                    .pixel_aspect = pixel_aspect(*frame, demuxer_.stream()),
                    .source = source_,
                    .period = demuxer_.period()};
    if (frame->best_effort_timestamp != AV_NOPTS_VALUE) {
        picture.time = av_rescale_q(frame->best_effort_timestamp, demuxer_.stream().time_base, nanosecond);
    }
    picture.pixels = std::move(frame);
    return picture;
}

}  // namespace wrasse::video
