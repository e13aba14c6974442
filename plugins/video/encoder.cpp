#include "encoder.hpp"

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace wrasse::video {
namespace {

constexpr AVRational tick{1, 90'000};

/// Keeps the image's shape, between black bars if need be.
void fit(const cv::Mat& image, cv::Mat frame) {
    if (image.size() == frame.size()) return image.copyTo(frame);
    const double scale = std::min(1.0 * frame.cols / image.cols, 1.0 * frame.rows / image.rows);
    const cv::Size size(std::max(cvRound(image.cols * scale), 1), std::max(cvRound(image.rows * scale), 1));
    frame = cv::Scalar::all(0);
    cv::resize(image, frame({cv::Point((frame.size() - size) / 2), size}), size, 0, 0,
               scale < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
}

}  // namespace

Encoder::Encoder(const std::filesystem::path& file, int crf) : file_(file), crf_(crf) {
    av_log_set_level(AV_LOG_QUIET);
    // Creating the file claims its name, even against a writer that starts at the same moment.
    std::FILE* claimed = nullptr;
    for (int part = 2; !(claimed = std::fopen(file_.c_str(), "wxe")); ++part) {
        if (errno != EEXIST) check(AVERROR(errno));
        file_.replace_filename(fmt::format("{}-{}{}", file.stem().string(), part, file.extension().string()));
    }
    std::fclose(claimed);
    AVFormatContext* format = nullptr;
    check(avformat_alloc_output_context2(&format, nullptr, nullptr, file_.c_str()));
    format_.reset(format);
    check(avio_open(&format->pb, ("file:" + file_.string()).c_str(), AVIO_FLAG_WRITE));
}

void Encoder::begin(cv::Size size) {
    size_ = size;
    const AVCodec* x264 = avcodec_find_encoder_by_name("libx264");
    if (!x264) check(AVERROR_ENCODER_NOT_FOUND);
    codec_.reset(avcodec_alloc_context3(x264));
    codec_->width = size.width + size.width % 2;  // Colour is stored for blocks of 2 x 2.
    codec_->height = size.height + size.height % 2;
    codec_->pix_fmt = AV_PIX_FMT_YUV420P;
    codec_->colorspace = AVCOL_SPC_SMPTE170M;  // What the scaler makes by default.
    codec_->color_range = AVCOL_RANGE_MPEG;
    codec_->time_base = tick;
    codec_->framerate = {30, 1};  // Only a hint: the frames' own times count.
    codec_->gop_size = 60;
    codec_->max_b_frames = 0;
    codec_->thread_count = 1;
    codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    check(av_opt_set(codec_->priv_data, "preset", "superfast", 0));
    check(av_opt_set_double(codec_->priv_data, "crf", crf_, 0));
    check(avcodec_open2(codec_.get(), nullptr, nullptr));

    AVStream* stream = avformat_new_stream(format_.get(), nullptr);
    stream->time_base = tick;
    check(avcodec_parameters_from_context(stream->codecpar, codec_.get()));
    format_->flags |= AVFMT_FLAG_BITEXACT | AVFMT_FLAG_FLUSH_PACKETS;
    if (!av_match_ext(file_.c_str(), "mkv")) {  // A plain MP4 is useless without the index at its end.
        check(av_opt_set(format_->priv_data, "movflags", "empty_moov+default_base_moof", 0));
        check(av_opt_set_int(format_->priv_data, "frag_duration", 1'000'000, 0));
    }
    check(avformat_write_header(format_.get(), nullptr));
}

void Encoder::write(const cv::Mat& image, std::int64_t time) {
    if (!codec_) {
        begin(image.size());
        origin_ = time;
    }
    const AVPixelFormat format = image.channels() == 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_BGR24;
    if (image.channels() != channels_) {
        scaler_.reset(sws_getContext(size_.width, size_.height, format, codec_->width, codec_->height, codec_->pix_fmt,
                                     SWS_BILINEAR | SWS_ACCURATE_RND, nullptr, nullptr, nullptr));
        if (!scaler_) check(AVERROR(EINVAL));
        channels_ = image.channels();
    }
    const Owned<AVFrame> frame = new_frame(codec_->pix_fmt, codec_->width, codec_->height);
    // The scaler's vector code reads past the end of the last row, which only FFmpeg's own frames leave room for.
    const Owned<AVFrame> padded = new_frame(format, size_.width, size_.height);
    fit(image, {size_, image.type(), padded->data[0], static_cast<std::size_t>(padded->linesize[0])});
    check(sws_scale(scaler_.get(), padded->data, padded->linesize, 0, size_.height, frame->data, frame->linesize));

    frame->pts = std::max(av_rescale_q(time - origin_, nanosecond, tick), last_pts_ + 1);
    if (last_pts_ >= 0) last_interval_ = frame->pts - last_pts_;
    last_pts_ = frame->pts;
    encode(frame.get());
}

void Encoder::encode(const AVFrame* frame) {
    check(avcodec_send_frame(codec_.get(), frame));
    const Owned<AVPacket> packet(av_packet_alloc());
    for (int status = 0; (status = avcodec_receive_packet(codec_.get(), packet.get())) != AVERROR(EAGAIN);) {
        if (status == AVERROR_EOF) return;
        check(status);
        packet->duration = last_interval_;  // It counts only for the last frame.
        av_packet_rescale_ts(packet.get(), tick, format_->streams[0]->time_base);
        check(av_write_frame(format_.get(), packet.get()));
    }
}

void Encoder::finish() {
    if (codec_) {
        encode(nullptr);
        check(av_write_trailer(format_.get()));
        check(avio_closep(&format_->pb));
    } else {
        std::filesystem::remove(file_);
    }
}

void Encoder::check(int status) const {
    if (status < 0) throw std::runtime_error(fmt::format("cannot write {}: {}", file_.string(), error_text(status)));
}

}  // namespace wrasse::video
