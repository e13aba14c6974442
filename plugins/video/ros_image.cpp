#include "ros_image.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <algorithm>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "message_fields.hpp"
#include "still.hpp"

namespace wrasse::video {
namespace {

constexpr std::int64_t largest_image = 64'000'000;

/// How OpenCV fills in the mosaic that an encoding names, if it names one.
std::optional<int> demosaicing_of(std::string_view encoding) {
    // OpenCV names a mosaic by its second row, from the second column.
    if (encoding.starts_with("bayer_rggb")) return cv::COLOR_BayerBG2BGR;
    if (encoding.starts_with("bayer_bggr")) return cv::COLOR_BayerRG2BGR;
    if (encoding.starts_with("bayer_gbrg")) return cv::COLOR_BayerGR2BGR;
    if (encoding.starts_with("bayer_grbg")) return cv::COLOR_BayerGB2BGR;
    return std::nullopt;
}

AVPixelFormat pixel_format_of(std::string_view encoding, bool is_big_endian) {
    // ROS's names and FFmpeg's, which adds the byte order.
    constexpr std::pair<std::string_view, std::string_view> formats[]{
        {"mono8", "gray"},   {"8UC1", "gray"},           {"mono16", "gray16"}, {"16UC1", "gray16"},
        {"bgr8", "bgr24"},   {"8UC3", "bgr24"},          {"rgb8", "rgb24"},    {"bgra8", "bgra"},
        {"8UC4", "bgra"},    {"rgba8", "rgba"},          {"bgr16", "bgr48"},   {"16UC3", "bgr48"},
        {"rgb16", "rgb48"},  {"bgra16", "bgra64"},       {"rgba16", "rgba64"}, {"yuv422", "uyvy422"},
        {"uyvy", "uyvy422"}, {"yuv422_yuy2", "yuyv422"}, {"yuyv", "yuyv422"}};
    const std::string_view stored = !demosaicing_of(encoding)  ? encoding
                                    : encoding.ends_with("16") ? "mono16"
                                                               : "mono8";
    const auto* found = std::ranges::find(formats, stored, [](const auto& names) { return names.first; });
    if (found == std::end(formats)) {
        throw Unreadable(
            fmt::format("its encoding is {:?}, not mono, rgb, bgr, bayer or yuv422", encoding.substr(0, 40)));
    }
    const char* order = !stored.ends_with("16") && !stored.starts_with("16") ? "" : is_big_endian ? "be" : "le";
    return av_get_pix_fmt(fmt::format("{}{}", found->second, order).c_str());
}

/// Leaves a frame that is no mosaic as it is.
void demosaic(Owned<AVFrame>& frame, std::string_view encoding) {
    const auto code = demosaicing_of(encoding);
    const bool is_deep = frame->format == AV_PIX_FMT_GRAY16LE || frame->format == AV_PIX_FMT_GRAY16BE;
    if (!code || (!is_deep && frame->format != AV_PIX_FMT_GRAY8)) return;
    if (std::min(frame->width, frame->height) < 3) throw Unreadable("it is too small for a Bayer mosaic");
    const cv::Size size(frame->width, frame->height);
    Owned<AVFrame> colour = new_frame(is_deep ? AV_PIX_FMT_BGR48 : AV_PIX_FMT_BGR24, size.width, size.height);
    cv::demosaicing(is_deep ? unpack_16_bits(*frame) : cv::Mat(size, CV_8U, frame->data[0], frame->linesize[0]),
                    cv::Mat(size, is_deep ? CV_16UC3 : CV_8UC3, colour->data[0], colour->linesize[0]), *code);
    frame = std::move(colour);
}

Picture decode_raw(MessageFields& fields) {
    const std::uint64_t height = fields.word();
    const std::uint64_t width = fields.word();
    const std::string_view encoding = fields.text();
    const AVPixelFormat format = pixel_format_of(encoding, fields.flag());
    const std::uint64_t step = fields.word();
    const mcap::Bytes data = fields.bytes();
    if (width * height == 0 || width * height > largest_image) throw Unreadable("it is empty, or over 64 megapixels");
    const std::uint64_t row = readable(av_image_get_linesize(format, static_cast<int>(width), 0));
    if (step < row || step * (height - 1) + row > data.size()) {
        throw Unreadable(fmt::format("{} bytes in rows of {} are too few for {} x {} pixels of {}", data.size(), step,
                                     width, height, encoding));
    }
    Owned<AVFrame> frame = new_frame(format, static_cast<int>(width), static_cast<int>(height));
    for (std::uint64_t y = 0; y < height; ++y)
        std::memcpy(frame->data[0] + y * frame->linesize[0], &data[y * step], row);
    demosaic(frame, encoding);
    return {.pixels = std::move(frame)};
}

Picture decode_compressed(MessageFields& fields) {
    // Such as "jpeg", or "bayer_rggb8; png compressed"
    const std::string_view format = fields.text();
    mcap::Fields data(fields.bytes());
    if (format.find("compressedDepth") != std::string_view::npos) data.take(12);  // Its quantisation
    try {
        Picture picture = decode_still(mcap::as_text(data.rest()), largest_image);
        demosaic(picture.pixels, format);
        return picture;
    } catch (const Unreadable& error) {
        throw Unreadable(fmt::format("{} (its format is {:?})", error.what(), format.substr(0, 40)));
    }
}

}  // namespace

bool holds_images(const Bag::Connection& connection) {
    return (connection.encoding == "ros1" || connection.encoding == "cdr") &&
           (is_type(connection.type, "sensor_msgs", "Image") ||
            is_type(connection.type, "sensor_msgs", "CompressedImage"));
}

Picture decode_ros_image(const Bag::Message& message) {
    const bool is_raw = is_type(message.type, "sensor_msgs", "Image");
    if (!is_raw && !is_type(message.type, "sensor_msgs", "CompressedImage")) throw Unreadable("it is not an image");
    MessageFields fields(message);
    const std::int64_t stamp = fields.stamp();
    Picture picture = is_raw ? decode_raw(fields) : decode_compressed(fields);
    picture.time = stamp;
    return picture;
}

}  // namespace wrasse::video
