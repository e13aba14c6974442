#pragma once

#include <cstdint>
#include <filesystem>

#include <opencv2/core/mat.hpp>

#include "ffmpeg.hpp"

namespace wrasse::video {

/// Writes images as H.264 video that keeps their times, and that plays up to its last seconds if never finished.
class Encoder {
public:
    /// Creates an MP4, MOV or Matroska file, by its name. If a.mp4 exists, as it does for a node that was restarted, it
    /// takes the first free one of a-2.mp4, a-3.mp4 and so on. `crf` is x264's constant rate factor.
    Encoder(const std::filesystem::path& file, int crf);

    const std::filesystem::path& file() const { return file_; }

    /// Adds a grey or BGR image at a time in ns. The first sets the video's size, and others are fitted within it.
    void write(const cv::Mat& image, std::int64_t time);

    /// Completes the file, or removes it if it got no image.
    void finish();

private:
    struct Close {
        void operator()(AVFormatContext* format) const {
            avio_closep(&format->pb);
            avformat_free_context(format);
        }
    };

    void begin(cv::Size size);
    void encode(const AVFrame* frame);
    void check(int status) const;

    std::filesystem::path file_;
    int crf_;
    std::unique_ptr<AVFormatContext, Close> format_;
    Owned<AVCodecContext> codec_;
    Owned<SwsContext> scaler_;
    cv::Size size_;
    int channels_ = 0;  ///< That the scaler takes
    std::int64_t origin_ = 0;
    std::int64_t last_pts_ = -1;
    std::int64_t last_interval_ = 3000;
};

}  // namespace wrasse::video
