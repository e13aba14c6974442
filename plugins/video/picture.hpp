#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <opencv2/core/mat.hpp>

#include "ffmpeg.hpp"

namespace wrasse::video {

/// How to turn stored pixels upright: first the transposition, then the flips.
struct Orientation {
    bool transpose = false;
    bool flip_x = false;
    bool flip_y = false;

    /// From the tag that EXIF and TIFF share, 1 to 8.
    static Orientation from_tag(int tag);
    /// From FFmpeg's display matrix, to the nearest quarter turn. The frame's own overrules the container's.
    static Orientation of(const AVFrame& frame, const std::uint8_t* container_matrix = nullptr);

    bool operator==(const Orientation&) const = default;
};

/// One frame as its decoder left it.
struct Picture {
    Owned<AVFrame> pixels{};  ///< Null if the frame is corrupt.
    std::string fault{};      ///< Why, in that case.
    Orientation orientation{};
    double pixel_aspect = 1;  ///< The width of a stored pixel over its height.
    std::string source{};
    std::optional<std::int64_t> time{};  ///< ns, from any origin.
    std::int64_t period = 0;             ///< The usual ns between frames, or 0 if unknown.
    int brightest = 0;                   ///< For 16-bit pixels: a value that the footage is known to reach.
};

/// The exact values of a grey or RGB frame of 16 bits, as grey or BGR.
cv::Mat unpack_16_bits(const AVFrame& frame);

/// The largest value in a grey or RGB frame of 16 bits; nothing for a frame of any other kind.
std::optional<int> brightest_of_16_bits(const AVFrame& frame);

/// The same of frames spread over all the footage, since a dive often begins in the dark. They are read in rising
/// order.
int brightest_of_sample(std::uint64_t frames, const std::function<Picture(std::uint64_t)>& read);

/// Gives the continuous matrix, of a size and an OpenCV type, that is to receive an image.
using Allocate = std::function<cv::Mat(cv::Size, int)>;

/// Turns pictures into upright 8-bit grey or BGR images with square pixels.
///
/// Cameras store 10, 12 or 14 bits in 16 without saying so. White is therefore the top of the shallowest of those
/// depths that holds every value so far: one scale for the footage, under which a dark frame stays dark.
class Converter {
public:
    void convert(const Picture& picture, const Allocate& allocate);

private:
    void narrow(const Picture& picture, cv::Mat& image);
    void recolour(const AVFrame& frame, cv::Mat& image);

    Owned<SwsContext> scaler_;
    std::array<int, 6> scaler_input_{};
    int white_ = 255;
};

}  // namespace wrasse::video
