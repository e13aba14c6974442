#include "rtp_sender.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

#include <fmt/core.h>

namespace wrasse::ardusub {
namespace {

constexpr AVRational rtp_tick{1, 90'000};

std::array<std::uint32_t, 3> shape_of(const Image& image) {
    return {image.width, image.height, static_cast<std::uint32_t>(channels(image))};
}

}  // namespace

void RtpSender::Free::operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
void RtpSender::Free::operator()(AVFrame* frame) const { av_frame_free(&frame); }
void RtpSender::Free::operator()(AVPacket* packet) const { av_packet_free(&packet); }
void RtpSender::Free::operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
void RtpSender::Free::operator()(AVFormatContext* format) const {
    avio_closep(&format->pb);
    avformat_free_context(format);
}

RtpSender::RtpSender(const std::string& host, int port, const Image& first)
    : address_{fmt::format("udp://{}:{}", host, port)},
      shape_{shape_of(first)},
      codec_{avcodec_alloc_context3(avcodec_find_encoder_by_name("libx264"))},
      frame_{av_frame_alloc()},
      packet_{av_packet_alloc()} {
    av_log_set_level(AV_LOG_QUIET);
    if (!codec_->codec) require(AVERROR_ENCODER_NOT_FOUND);
    if (first.width % 2 + first.height % 2 > 0) throw std::runtime_error{"H.264 needs an even width and height"};
    frame_->width = codec_->width = static_cast<int>(first.width);
    frame_->height = codec_->height = static_cast<int>(first.height);
    frame_->format = codec_->pix_fmt = AV_PIX_FMT_YUV420P;
    codec_->time_base = rtp_tick;
    codec_->framerate = {10, 1};
    codec_->gop_size = 10;  // A receiver can begin only at a key frame.
    codec_->thread_count = 1;
    require(av_opt_set(codec_->priv_data, "preset", "ultrafast", 0));
    require(av_opt_set(codec_->priv_data, "tune", "zerolatency", 0));
    require(av_opt_set_double(codec_->priv_data, "crf", 15, 0));
    require(avcodec_open2(codec_.get(), nullptr, nullptr));
    require(av_frame_get_buffer(frame_.get(), 0));
    scaler_.reset(sws_getContext(frame_->width, frame_->height, shape_[2] == 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_BGR24,
                                 frame_->width, frame_->height, codec_->pix_fmt, SWS_BILINEAR | SWS_ACCURATE_RND,
                                 nullptr, nullptr, nullptr));
    if (!scaler_) require(AVERROR(EINVAL));

    AVFormatContext* muxer = nullptr;
    require(avformat_alloc_output_context2(&muxer, nullptr, "rtp", nullptr));
    format_.reset(muxer);
    require(avcodec_parameters_from_context(avformat_new_stream(muxer, nullptr)->codecpar, codec_.get()));
    require(av_opt_set_int(muxer->priv_data, "payload_type", 96, 0));
    require(av_opt_set(muxer->priv_data, "rtpflags", "skip_rtcp", 0));
    require(avio_open(&muxer->pb, (address_ + "?pkt_size=1400").c_str(), AVIO_FLAG_WRITE));
    require(avformat_write_header(muxer, nullptr));
}

void RtpSender::send(const Image& image, Time time) {
    if (shape_of(image) != shape_) throw std::runtime_error{"the images changed their size or kind; a stream cannot"};
    require(av_frame_make_writable(frame_.get()));
    const std::array<const std::uint8_t*, 4> planes{image.data.data()};
    const std::array<int, 4> strides{static_cast<int>(image.step)};
    require(sws_scale(scaler_.get(), planes.data(), strides.data(), 0, frame_->height, frame_->data, frame_->linesize));
    frame_->pts = std::max(av_rescale(time.count(), rtp_tick.den, 1'000'000'000), frame_->pts + 1);
    require(avcodec_send_frame(codec_.get(), frame_.get()));
    while (avcodec_receive_packet(codec_.get(), packet_.get()) == 0)
        require(av_write_frame(format_.get(), packet_.get()));
}

void RtpSender::require(int status) const {
    if (status >= 0) return;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
    av_strerror(status, cause.data(), cause.size());
    throw std::runtime_error{fmt::format("cannot send video to {}: {}", address_, cause.data())};
}

}  // namespace wrasse::ardusub
