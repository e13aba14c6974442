#include "still.hpp"

#include <cstring>
#include <fstream>
#include <string_view>

#include <fmt/core.h>

namespace wrasse::video {
namespace {

AVCodecID format_of(std::string_view bytes) {
    constexpr std::array<std::pair<std::string_view, AVCodecID>, 8> signatures{{{"\xff\xd8", AV_CODEC_ID_MJPEG},
                                                                                {"\x89PNG", AV_CODEC_ID_PNG},
                                                                                {"II", AV_CODEC_ID_TIFF},
                                                                                {"MM", AV_CODEC_ID_TIFF},
                                                                                {"BM", AV_CODEC_ID_BMP},
                                                                                {"RIFF", AV_CODEC_ID_WEBP},
                                                                                {"P5", AV_CODEC_ID_PGM},
                                                                                {"P6", AV_CODEC_ID_PPM}}};
    for (const auto& [signature, format] : signatures) {
        if (bytes.starts_with(signature)) return format;
    }
    throw Unreadable(bytes.empty() ? "the file is empty" : "it is not an image");
}

Picture decode(AVCodecID format, const AVPacket& packet, std::int64_t most_pixels = largest_frame) {
    const Owned<AVCodecContext> codec(avcodec_alloc_context3(avcodec_find_decoder(format)));
    codec->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;  // Or half an image would pass for a whole one.
    codec->max_pixels = most_pixels;
    readable(avcodec_open2(codec.get(), nullptr, nullptr));
    Owned<AVFrame> frame(av_frame_alloc());
    if (avcodec_send_packet(codec.get(), &packet) < 0 || avcodec_receive_frame(codec.get(), frame.get()) < 0) {
        throw Unreadable(
            fmt::format("the image is damaged or cut short, or over {} megapixels", most_pixels / 1'000'000));
    }
    const Orientation orientation = Orientation::of(*frame);
    return {.pixels = std::move(frame), .orientation = orientation};
}

}  // namespace

Picture decode_still(std::string_view bytes, std::int64_t most_pixels) {
    const AVCodecID format = format_of(bytes);
    const Owned<AVPacket> packet(av_packet_alloc());
    readable(av_new_packet(packet.get(), static_cast<int>(bytes.size())));
    std::memcpy(packet->data, bytes.data(), bytes.size());
    return decode(format, *packet, most_pixels);
}

Picture read_still(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    if (!stream) throw Unreadable(std::generic_category().message(errno));
    const std::streamoff size = stream.tellg();

    std::array<char, 4> head{};
    stream.seekg(0).read(head.data(), head.size());
    const AVCodecID format = format_of({head.data(), static_cast<std::size_t>(stream.gcount())});
    if (format == AV_CODEC_ID_TIFF) return read_tiff(file);

    if (size > (1 << 30)) throw Unreadable("it is larger than 1 GiB");
    const Owned<AVPacket> packet(av_packet_alloc());
    readable(av_new_packet(packet.get(), static_cast<int>(size)));
    if (!stream.seekg(0).read(reinterpret_cast<char*>(packet->data), size)) throw Unreadable("it is cut short");
    return decode(format, *packet);
}

}  // namespace wrasse::video
