#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>

#include "still.hpp"

namespace wrasse::video {
namespace {

class TiffFile {
public:
    explicit TiffFile(const std::filesystem::path& file) {
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                       TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &error_);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, nullptr);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), largest_block);
        tiff_.reset(TIFFOpenExt(file.c_str(), "rm", options.get()));
        require(tiff_ != nullptr);
        width_ = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
        height_ = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
        bits_ = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    }

    Picture read() {
        const auto photometric = field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
        const bool is_grey = photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE;
        const bool is_rgb = photometric == PHOTOMETRIC_RGB && field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) >= 3;
        return {.pixels = is_grey || is_rgb ? read_samples(is_grey ? 1 : 3, photometric == PHOTOMETRIC_MINISWHITE)
                                            : read_rendered(),
                .orientation = Orientation::from_tag(field<std::uint16_t>(TIFFTAG_ORIENTATION))};
    }

private:
    static constexpr tmsize_t largest_block = tmsize_t{1} << 31;
    static constexpr std::size_t most_pixel_bytes = 64;
    static constexpr std::size_t largest_spare_tile = 64 << 20;  ///< Bytes. A tile may overhang a small image.

    static int keep_message(TIFF*, void* kept, const char*, const char* format, va_list arguments) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        if (kept) *static_cast<std::string*>(kept) = text.data();
        return 1;
    }

    void require(bool succeeded) const {
        if (!succeeded) throw Unreadable("the TIFF is damaged or of an unsupported kind: " + error_);
    }

    template <class T>
    T field(ttag_t tag) const {
        T value{};
        TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
        return value;
    }

    /// Palettes, YCbCr, CMYK and Lab, which libtiff renders itself.
    Owned<AVFrame> read_rendered() {
        auto frame = new_frame(AV_PIX_FMT_BGR32, width_, height_);
        // Asking for the file's own orientation leaves the rows as they are stored.
        require(TIFFReadRGBAImageOriented(tiff_.get(), frame->linesize[0] / 4, height_,
                                          reinterpret_cast<std::uint32_t*>(frame->data[0]),
                                          field<std::uint16_t>(TIFFTAG_ORIENTATION), 1));
        return frame;
    }

    /// Grey and RGB, in strips or tiles, interleaved or in planes. Only 16-bit samples keep their depth.
    Owned<AVFrame> read_samples(int channels, bool inverted) {
        const auto format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
        const bool is_integer = format == SAMPLEFORMAT_UINT && bits_ <= 16;
        const bool is_float = format == SAMPLEFORMAT_IEEEFP && bits_ == 32;
        if (!is_integer && !is_float) {
            throw Unreadable("its samples are neither unsigned integers of up to 16 bits nor 32-bit floats");
        }
        const bool deep = bits_ == 16;
        auto frame = new_frame(channels == 1 ? (deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8)
                                             : (deep ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24),
                               width_, height_);
        cv::Mat image(height_, width_, deep ? CV_16UC(channels) : CV_8UC(channels), frame->data[0], frame->linesize[0]);

        TIFF* tiff = tiff_.get();
        const bool tiled = TIFFIsTiled(tiff);
        const bool planar = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
        const std::size_t interleaved = planar ? 1 : field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        const std::size_t columns = tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width_;
        const std::size_t rows = field<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
        const tmsize_t row_bytes = tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
        const tmsize_t block_bytes = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
        require(columns > 0 && rows > 0 && block_bytes > 0 && block_bytes < largest_block);
        if (static_cast<std::size_t>(block_bytes) > width_ * height_ * most_pixel_bytes + largest_spare_tile) {
            throw Unreadable("the TIFF is damaged: its tiles or strips are far larger than its image");
        }
        // Not cleared, so that a false size costs no memory. The spare bytes let `sample` read three at a time.
        const auto block = std::make_unique_for_overwrite<std::uint8_t[]>(block_bytes + 2);

        for (std::size_t top = 0; top < height_; top += rows) {
            for (std::size_t left = 0; left < width_; left += columns) {
                for (int channel = 0; channel < channels; ++channel) {
                    if (planar || channel == 0) {
                        require((tiled ? TIFFReadTile(tiff, block.get(), left, top, 0, channel)
                                       : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, channel), block.get(),
                                                              block_bytes)) > 0);
                    }
                    for (std::size_t y = top; y < std::min(top + rows, height_); ++y) {
                        const std::uint8_t* row = &block[(y - top) * row_bytes];
                        for (std::size_t x = left; x < std::min(left + columns, width_); ++x) {
                            const unsigned value = sample(row, (x - left) * interleaved + (planar ? 0 : channel));
                            if (deep) {
                                image.ptr<std::uint16_t>(y, x)[channel] = inverted ? ~value : value;
                            } else {
                                image.ptr<std::uint8_t>(y, x)[channel] = inverted ? ~value : value;
                            }
                        }
                    }
                }
            }
        }
        return frame;
    }

    /// One sample of a row: as it is if it has 16 bits, else scaled to 8.
    unsigned sample(const std::uint8_t* row, std::size_t index) const {
        if (bits_ == 8) return row[index];
        if (bits_ == 16) return load<std::uint16_t>(row, index);
        if (bits_ == 32) return std::lround(255 * std::fmin(std::fmax(load<float>(row, index), 0.0F), 1.0F));
        const std::uint8_t* at = row + index * bits_ / 8;
        const unsigned white = (1U << bits_) - 1;
        const unsigned value = ((at[0] << 16 | at[1] << 8 | at[2]) >> (24 - bits_ - index * bits_ % 8)) & white;
        return (value * 255 + white / 2) / white;
    }

    template <class T>
    static T load(const std::uint8_t* row, std::size_t index) {
        T value;
        std::memcpy(&value, row + index * sizeof value, sizeof value);
        return value;
    }

    std::string error_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
    std::size_t width_ = 0;
    std::size_t height_ = 0;
    unsigned bits_ = 0;
};

}  // namespace

Picture read_tiff(const std::filesystem::path& file) { return TiffFile(file).read(); }

}  // namespace wrasse::video
