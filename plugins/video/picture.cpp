#include "picture.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <opencv2/core.hpp>

namespace wrasse::video {
namespace {

const AVPixFmtDescriptor& layout(const AVFrame& frame) {
    return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

int channels(const AVFrame& frame) {
    return layout(frame).nb_components > 2 || (layout(frame).flags & AV_PIX_FMT_FLAG_PAL) ? 3 : 1;
}

bool has_16_bits(const AVFrame& frame) {
    const auto& format = layout(frame);
    return format.comp[0].depth == 16 && !(format.flags & AV_PIX_FMT_FLAG_FLOAT) &&
           (channels(frame) == 1 || (format.flags & AV_PIX_FMT_FLAG_RGB));
}

int largest(const cv::Mat& values) { return static_cast<int>(cv::norm(values, cv::NORM_INF)); }

void turn(const cv::Mat& stored, Orientation orientation, cv::Mat& upright) {
    if (orientation.transpose) cv::transpose(stored, upright);
    if (!orientation.flip_x && !orientation.flip_y) return;
    const int axis = orientation.flip_x && orientation.flip_y ? -1 : static_cast<int>(orientation.flip_x);
    cv::flip(orientation.transpose ? upright : stored, upright, axis);
}

}  // namespace

Orientation Orientation::from_tag(int tag) {
    return {.transpose = tag >= 5 && tag <= 8,
            .flip_x = tag == 2 || tag == 3 || tag == 6 || tag == 7,
            .flip_y = tag == 3 || tag == 4 || tag == 7 || tag == 8};
}

Orientation Orientation::of(const AVFrame& frame, const std::uint8_t* container_matrix) {
    const AVFrameSideData* own = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const std::uint8_t* bytes = own ? own->data : container_matrix;
    if (!bytes) return {};
    std::array<std::int32_t, 9> m{};  // Stored (p, q) is shown at (m0 p + m3 q, m1 p + m4 q).
    std::memcpy(m.data(), bytes, sizeof m);
    if (std::llabs(m[1]) > std::llabs(m[0])) return {.transpose = true, .flip_x = m[3] < 0, .flip_y = m[1] < 0};
    return {.transpose = false, .flip_x = m[0] < 0, .flip_y = m[4] < 0};
}

cv::Mat unpack_16_bits(const AVFrame& frame) {
    std::array<const std::uint8_t*, 4> data{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
    std::vector<cv::Mat> planes;
    for (int component = channels(frame) - 1; component >= 0; --component) {
        cv::Mat& plane = planes.emplace_back(frame.height, frame.width, CV_16U);
        for (int y = 0; y < frame.height; ++y) {
            av_read_image_line(plane.ptr<std::uint16_t>(y), data.data(), frame.linesize, &layout(frame), 0, y,
                               component, frame.width, 0);
        }
    }
    cv::Mat values;
    cv::merge(planes, values);
    return values;
}

std::optional<int> brightest_of_16_bits(const AVFrame& frame) {
    if (!has_16_bits(frame)) return std::nullopt;
    return largest(unpack_16_bits(frame));
}

int brightest_of_sample(std::uint64_t frames, const std::function<Picture(std::uint64_t)>& read) {
    const std::uint64_t samples = std::min<std::uint64_t>(frames, 12);
    int brightest = 0;
    for (std::uint64_t i = 0; i < samples && brightest < (1 << 14); ++i) {
        const Picture picture = read((2 * i + 1) * frames / (2 * samples));
        if (picture.pixels) brightest = std::max(brightest, brightest_of_16_bits(*picture.pixels).value_or(0));
    }
    return brightest;
}

void Converter::convert(const Picture& picture, const Allocate& allocate) {
    const AVFrame& frame = *picture.pixels;
    const int type = CV_8UC(channels(frame));
    const cv::Size size(has_16_bits(frame) ? frame.width : std::max(cvRound(frame.width * picture.pixel_aspect), 1),
                        frame.height);
    const bool is_upright = picture.orientation == Orientation{};

    cv::Mat image = allocate(picture.orientation.transpose ? cv::Size(size.height, size.width) : size, type);
    cv::Mat stored = is_upright ? image : cv::Mat(size, type);
    if (has_16_bits(frame)) {
        narrow(picture, stored);
    } else {
        recolour(frame, stored);
    }
    turn(stored, picture.orientation, image);
}

void Converter::narrow(const Picture& picture, cv::Mat& image) {
    const cv::Mat values = unpack_16_bits(*picture.pixels);
    const int brightest = std::max(picture.brightest, largest(values));
    while (white_ < brightest) white_ = white_ * 4 + 3;
    values.convertTo(image, CV_8U, 255.0 / white_);
}

void Converter::recolour(const AVFrame& frame, cv::Mat& image) {
    const AVPixelFormat target = image.channels() == 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_BGR24;
    const std::array<int, 6> input{frame.format,     frame.width,       frame.height,
                                   frame.colorspace, frame.color_range, image.cols};
    if (!scaler_ || input != scaler_input_) {
        scaler_.reset(sws_getContext(frame.width, frame.height, static_cast<AVPixelFormat>(frame.format), image.cols,
                                     frame.height, target, SWS_BILINEAR, nullptr, nullptr, nullptr));
        if (!scaler_) throw Unreadable(std::string("its pixel format is not supported: ") + layout(frame).name);
        scaler_input_ = input;
        if (target == AV_PIX_FMT_BGR24) {
            const int* matrix = sws_getCoefficients(frame.colorspace);
            const bool full_range = frame.color_range == AVCOL_RANGE_JPEG;
            sws_setColorspaceDetails(scaler_.get(), matrix, full_range, matrix, 1, 0, 1 << 16, 1 << 16);
        }
    }
    // The scaler writes 16 pixels at a time, so rows of other widths go through a padded frame.
    const Owned<AVFrame> padded = image.cols % 16 == 0 ? nullptr : new_frame(target, image.cols, frame.height);
    const std::array<std::uint8_t*, 4> rows{padded ? padded->data[0] : image.data};
    const std::array<int, 4> steps{padded ? padded->linesize[0] : static_cast<int>(image.step)};
    readable(sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, rows.data(), steps.data()));
    if (padded) cv::Mat(image.size(), image.type(), rows[0], steps[0]).copyTo(image);
}

}  // namespace wrasse::video
