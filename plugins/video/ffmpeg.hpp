#pragma once
/// Owning handles for FFmpeg's objects, and its errors as exceptions.

extern "C" {
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <memory>
#include <stdexcept>
#include <string>

#include "deferred.hpp"

namespace wrasse::video {

/// Input that cannot be opened or decoded.
struct Unreadable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Release {
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
    void operator()(AVDictionary* dictionary) const { av_dict_free(&dictionary); }
    void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

inline constexpr std::int64_t largest_frame = 250'000'000;  ///< Pixels
inline constexpr AVRational nanosecond{1, 1'000'000'000};

inline std::string error_text(int status) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    return av_make_error_string(text.data(), text.size(), status);
}

/// Returns the status of a call that reads, unless it is an error.
inline int readable(int status) {
    if (status < 0) throw Unreadable(error_text(status));
    return status;
}

/// A frame with room for its pixels, aligned and padded as FFmpeg's vector code needs.
inline Owned<AVFrame> new_frame(AVPixelFormat format, int width, int height) {
    Owned<AVFrame> frame(av_frame_alloc());
    frame->format = format;
    frame->width = width;
    frame->height = height;
    const bool fits = std::int64_t{width} * height <= largest_frame;
    const int status = fits ? av_frame_get_buffer(frame.get(), 64) : AVERROR(EINVAL);
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (status < 0) throw Unreadable("it is empty, or larger than 250 megapixels");
    return frame;
}

}  // namespace wrasse::video
