#include "common/jpeg.hpp"

#include <fmt/core.h>
#include <turbojpeg.h>

#include <memory>
#include <stdexcept>

namespace wrasse::common {
namespace {

using Codec = std::unique_ptr<void, decltype(&tjDestroy)>;

void check(int status, const Codec& codec) {
    if (status != 0) throw std::runtime_error(fmt::format("cannot code an image: {}", tjGetErrorStr2(codec.get())));
}

}  // namespace

std::string encode_jpeg(const cv::Mat& image, int quality, Chroma chroma) {
    const Codec codec(tjInitCompress(), tjDestroy);
    const bool is_grey = image.channels() == 1;
    const int colour_sampling = chroma == Chroma::full ? TJSAMP_444 : TJSAMP_420;
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    const int status = tjCompress2(codec.get(), image.data, image.cols, static_cast<int>(image.step), image.rows,
                                   is_grey ? TJPF_GRAY : TJPF_BGR, &bytes, &size,
                                   is_grey ? TJSAMP_GRAY : colour_sampling, quality, TJFLAG_ACCURATEDCT);
    const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(bytes, tjFree);
    check(status, codec);
    return {reinterpret_cast<const char*>(bytes), size};
}

cv::Mat decode_jpeg(std::string_view jpeg) {
    const Codec codec(tjInitDecompress(), tjDestroy);
    const auto* bytes = reinterpret_cast<const unsigned char*>(jpeg.data());
    cv::Size size;
    int sampling = 0;
    int space = 0;
    check(tjDecompressHeader3(codec.get(), bytes, jpeg.size(), &size.width, &size.height, &sampling, &space), codec);
    const bool is_grey = space == TJCS_GRAY;
    cv::Mat image(size, is_grey ? CV_8UC1 : CV_8UC3);
    check(tjDecompress2(codec.get(), bytes, jpeg.size(), image.data, 0, 0, 0, is_grey ? TJPF_GRAY : TJPF_BGR, 0),
          codec);
    return image;
}

}  // namespace wrasse::common
