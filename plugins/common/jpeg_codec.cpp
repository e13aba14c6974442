#include "common/jpeg_codec.hpp"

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

std::string encode_jpeg(const Pixels& pixels, int quality, Chroma chroma) {
    const Codec codec(tjInitCompress(), tjDestroy);
    const bool is_grey = pixels.channels == 1;
    const int colour_sampling = chroma == Chroma::full ? TJSAMP_444 : TJSAMP_420;
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    const int status = tjCompress2(codec.get(), pixels.data, pixels.width, static_cast<int>(pixels.step), pixels.height,
                                   is_grey ? TJPF_GRAY : TJPF_BGR, &bytes, &size,
                                   is_grey ? TJSAMP_GRAY : colour_sampling, quality, TJFLAG_ACCURATEDCT);
    const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(bytes, tjFree);
    check(status, codec);
    return {reinterpret_cast<const char*>(bytes), size};
}

Pixels decode_jpeg(std::string_view jpeg, std::vector<std::uint8_t>& storage) {
    const Codec codec(tjInitDecompress(), tjDestroy);
    const auto* bytes = reinterpret_cast<const unsigned char*>(jpeg.data());
    int width = 0;
    int height = 0;
    int sampling = 0;
    int space = 0;
    check(tjDecompressHeader3(codec.get(), bytes, jpeg.size(), &width, &height, &sampling, &space), codec);
    const bool is_grey = space == TJCS_GRAY;
    const int channels = is_grey ? 1 : 3;
    const std::size_t step = static_cast<std::size_t>(width) * channels;
    storage.resize(step * height);
    check(tjDecompress2(codec.get(), bytes, jpeg.size(), storage.data(), 0, 0, 0, is_grey ? TJPF_GRAY : TJPF_BGR, 0),
          codec);
    return {storage.data(), width, height, channels, step};
}

}  // namespace wrasse::common
