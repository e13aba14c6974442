#include "pixels.hpp"

namespace wrasse::dds {
namespace {

/// Takes the bytes at `picked` from each pixel of `stride` bytes.
template <std::size_t count>
Image pick(Image image, std::size_t stride, std::array<std::size_t, count> picked) {
    if (image.step < image.width * stride || image.data.size() < std::size_t{image.step} * image.height)
        throw std::runtime_error{"an image has less data than its width, height and step need"};
    std::vector<std::uint8_t> data(count * image.width * image.height);
    auto to = data.begin();
    for (std::size_t y = 0; y < image.height; ++y) {
        const std::uint8_t* from = image.data.data() + y * image.step;
        for (std::size_t x = 0; x < image.width; ++x, from += stride) {
            for (const std::size_t byte : picked) *to++ = from[byte];
        }
    }
    image.encoding = count == 1 ? "mono8" : "bgr8";
    image.step = count * image.width;
    image.data = data;
    return image;
}

}  // namespace

Image to_mono8_or_bgr8(Image image) {
    if (image.width == 0 || image.height == 0) throw std::runtime_error{"an image has no pixels"};
    if (image.encoding == "rgb8") return pick<3>(image, 3, {2, 1, 0});
    if (image.encoding == "rgba8") return pick<3>(image, 4, {2, 1, 0});
    if (image.encoding == "bgra8") return pick<3>(image, 4, {0, 1, 2});
    if (image.encoding == "mono16") return pick<1>(image, 2, {image.is_bigendian != 0 ? 0U : 1U});
    channels(image);
    return image;
}

}  // namespace wrasse::dds
