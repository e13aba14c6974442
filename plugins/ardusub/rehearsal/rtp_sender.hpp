#pragma once

#include <wrasse/messages/image.hpp>

#include <memory>

struct AVCodecContext;
struct AVFormatContext;
struct AVFrame;
struct AVPacket;
struct SwsContext;

namespace wrasse::ardusub {

/// Sends images as a BlueROV2 does: H.264 in RTP, with payload type 96 and the parameter sets in the stream.
class RtpSender {
public:
    /// Images must then be of the first one's size and kind.
    RtpSender(const std::string& host, int port, const Image& first);

    void send(const Image& image, Time time);

private:
    struct Free {
        void operator()(AVCodecContext* codec) const;
        void operator()(AVFormatContext* format) const;
        void operator()(AVFrame* frame) const;
        void operator()(AVPacket* packet) const;
        void operator()(SwsContext* scaler) const;
    };

    void require(int status) const;

    std::string address_;
    std::array<std::uint32_t, 3> shape_;
    std::unique_ptr<AVCodecContext, Free> codec_;
    std::unique_ptr<AVFormatContext, Free> format_;
    std::unique_ptr<SwsContext, Free> scaler_;
    std::unique_ptr<AVFrame, Free> frame_;
    std::unique_ptr<AVPacket, Free> packet_;
};

}  // namespace wrasse::ardusub
