#include "cover/train/mask_file.hpp"

#include "common/tool.hpp"

#include <fmt/core.h>
extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <array>
#include <memory>
#include <span>

namespace wrasse::survey {
namespace {

template <auto release>
struct Release {
    void operator()(auto* object) const { release(&object); }
};
template <class T, auto release>
using Owned = std::unique_ptr<T, Release<release>>;

struct Picture {
    Owned<AVFrame, av_frame_free> frame;
    bool jpeg;
};

constexpr std::uint32_t white = 0xffffff;

MaskValue of_colour(std::uint32_t colour) {
    const std::uint32_t blue = colour & 0xff;
    return {colour == blue * 0x010101 ? static_cast<int>(blue) : MaskValue::no_number, colour};
}

/// OpenCV and video.source both turn a palette's indices into colours.
Picture decode_picture(const std::filesystem::path& file) {
    const auto check = [](int status) {
        std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
        if (status < 0) throw std::runtime_error{av_make_error_string(text.data(), text.size(), status)};
    };
    av_log_set_level(AV_LOG_QUIET);
    AVDictionary* options = nullptr;
    av_dict_set(&options, "pattern_type", "none", 0);  // A % in a name is no counter
    AVFormatContext* opened = nullptr;
    const int status = avformat_open_input(&opened, ("file:" + file.string()).c_str(), nullptr, &options);
    av_dict_free(&options);
    check(status);
    const Owned<AVFormatContext, avformat_close_input> format{opened};
    const Owned<AVPacket, av_packet_free> packet{av_packet_alloc()};
    check(av_read_frame(format.get(), packet.get()));

    const AVCodecParameters* stream = format->streams[packet->stream_index]->codecpar;
    const Owned<AVCodecContext, avcodec_free_context> codec{
        avcodec_alloc_context3(avcodec_find_decoder(stream->codec_id))};
    check(avcodec_parameters_to_context(codec.get(), stream));
    // The decoder of TIFF would take any tag that it does not know for damage.
    if (stream->codec_id != AV_CODEC_ID_TIFF) codec->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
    check(avcodec_open2(codec.get(), nullptr, nullptr));
    check(avcodec_send_packet(codec.get(), packet.get()));
    check(avcodec_send_packet(codec.get(), nullptr));
    Picture picture{Owned<AVFrame, av_frame_free>{av_frame_alloc()}, stream->codec_id == AV_CODEC_ID_MJPEG};
    check(avcodec_receive_frame(codec.get(), picture.frame.get()));
    return picture;
}

/// The rows of a picture in any of FFmpeg's layouts.
class MaskRows {
public:
    explicit MaskRows(Picture picture)
        : picture_{std::move(picture.frame)},
          layout_{*av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture_->format))},
          lossy_{picture.jpeg || (layout_.nb_components >= 3 && !has(AV_PIX_FMT_FLAG_RGB))},
          components_(lossy_ ? 1 : layout_.nb_components, std::vector<std::uint16_t>(picture_->width)) {
        if (has(AV_PIX_FMT_FLAG_FLOAT)) throw std::runtime_error{"it holds fractions; save it as an 8-bit PNG"};
        if (has(AV_PIX_FMT_FLAG_PAL)) palette_ = {reinterpret_cast<const std::uint32_t*>(picture_->data[1]), 256};
        // Programs that shrink files give a grey image a palette, in an order of their own.
        grey_palette_ = std::ranges::all_of(
            palette_, [](std::uint32_t entry) { return of_colour(entry & white).number != MaskValue::no_number; });
    }

    cv::Size size() const { return {picture_->width, picture_->height}; }

    void read(int y, std::span<MaskValue> row) {
        for (int component = 0; component < std::ssize(components_); ++component) {
            av_read_image_line2(components_[component].data(), const_cast<const std::uint8_t**>(picture_->data),
                                picture_->linesize, &layout_, 0, y, component, picture_->width, 0, 2);
        }
        for (int x = 0; x < picture_->width; ++x) row[x] = lossy_ ? black_or_white(x) : value(x);
    }

    /// Whether what was read is lossy, and was more than black and white.
    bool blurred() const { return undecided_ > size().area() / 200 || (faint_ > size().area() / 200 && white_ == 0); }

private:
    bool has(std::uint64_t flag) const { return (layout_.flags & flag) != 0; }

    std::uint32_t byte(int component, int x) const {
        return components_[component][x] * 255U / ((1U << layout_.comp[component].depth) - 1);
    }

    MaskValue value(int x) const {
        const int first = components_[0][x];
        if (!palette_.empty()) {
            const std::uint32_t colour = palette_[first] & white;
            return grey_palette_ ? of_colour(colour) : MaskValue{first, colour};
        }
        if (has(AV_PIX_FMT_FLAG_ALPHA) && components_.back()[x] == 0) return of_colour(0);
        if (components_.size() >= 3) return of_colour(byte(0, x) << 16 | byte(1, x) << 8 | byte(2, x));
        if (picture_->format == AV_PIX_FMT_MONOWHITE) return {1 - first, first == 0 ? white : 0};
        return {first, byte(0, x) * 0x010101};
    }

    MaskValue black_or_white(int x) {
        const std::uint32_t level = byte(0, x);
        undecided_ += level >= 48 && level < 208 ? 1 : 0;
        faint_ += level > 0 && level < 48 ? 1 : 0;
        white_ += level >= 208 ? 1 : 0;
        return of_colour(level >= 128 ? white : 0);
    }

    Owned<AVFrame, av_frame_free> picture_;
    const AVPixFmtDescriptor& layout_;
    bool lossy_;
    std::vector<std::vector<std::uint16_t>> components_;
    std::span<const std::uint32_t> palette_;
    bool grey_palette_ = false;
    int undecided_ = 0, faint_ = 0, white_ = 0;
};

}  // namespace

cv::Mat1b read_mask(const std::filesystem::path& file, const std::function<std::uint8_t(MaskValue, int)>& translate) {
    try {
        MaskRows rows{decode_picture(file)};
        cv::Mat1b mask(rows.size());
        std::vector<MaskValue> row(mask.cols);
        for (int y = 0; y < mask.rows; ++y) {
            rows.read(y, row);
            for (int first = 0, end = 0; first < mask.cols; first = end) {
                while (end < mask.cols && row[end] == row[first]) ++end;
                std::fill(mask[y] + first, mask[y] + end, translate(row[first], end - first));
            }
        }
        if (rows.blurred()) throw std::runtime_error{"its compression has blurred its classes; export it as PNG"};
        return mask;
    } catch (const std::runtime_error& fault) {
        throw common::WrongCall{fmt::format("cannot read the mask '{}': {}", file.string(), fault.what())};
    }
}

}  // namespace wrasse::survey
