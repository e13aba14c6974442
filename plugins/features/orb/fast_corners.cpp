#include "fast_corners.hpp"

#include <array>
#include <bit>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fast_corners.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wrasse::features::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::uint8_t min_contrast = 20;
constexpr float ring_width = 7;
constexpr std::array<int, 16> ring_x = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};

constexpr int max_lanes = 64;
constexpr hn::CappedTag<std::uint8_t, max_lanes> tag;
using Pixels = hn::Vec<decltype(tag)>;

/// The darkest of `Length` consecutive pixels on the ring around each centre, in the image or in its negative.
template <bool Negative, int First, int Length>
HWY_INLINE Pixels darkest(const std::uint8_t* centre, std::ptrdiff_t step) {
    if constexpr (Length == 1) {
        const Pixels pixels = hn::LoadU(tag, centre + ring_x[(First + 4) % 16] * step + ring_x[First % 16]);
        return Negative ? hn::Not(pixels) : pixels;
    } else {
        return hn::Min(darkest<Negative, First, Length / 2>(centre, step),
                       darkest<Negative, First + Length / 2, Length / 2>(centre, step));
    }
}

/// The darkest pixel of the brightest arc of nine. Arcs are taken in pairs that share eight pixels.
template <bool Negative, int First = 0>
HWY_INLINE Pixels brightest_arc(const std::uint8_t* centre, std::ptrdiff_t step) {
    const Pixels end =
        hn::Max(darkest<Negative, First, 1>(centre, step), darkest<Negative, First + 9, 1>(centre, step));
    const Pixels pair = hn::Min(end, darkest<Negative, First + 1, 8>(centre, step));
    if constexpr (First == 14) {
        return pair;
    } else {
        return hn::Max(pair, brightest_arc<Negative, First + 2>(centre, step));
    }
}

/// For each pixel, the most by which a whole arc is brighter or darker than it. Rounds `count` up to whole vectors.
void find_contrast(const std::uint8_t* pixels, std::ptrdiff_t step, int count, std::uint8_t* contrast) {
    for (int x = 0; x < count; x += hn::Lanes(tag)) {
        const Pixels centre = hn::LoadU(tag, pixels + x);
        const Pixels brighter = hn::SaturatedSub(brightest_arc<false>(pixels + x, step), centre);
        const Pixels darker = hn::SaturatedSub(brightest_arc<true>(pixels + x, step), hn::Not(centre));
        hn::StoreU(hn::Max(brighter, darker), tag, contrast + x);
    }
}

HWY_INLINE Pixels max_of_three(const std::uint8_t* middle) {
    return hn::Max(hn::LoadU(tag, middle), hn::Max(hn::LoadU(tag, middle - 1), hn::LoadU(tag, middle + 1)));
}

/// A bit for each lane: whether its contrast is above the threshold and above that of all eight neighbours.
HWY_INLINE std::uint64_t find_peaks(const std::uint8_t* above, const std::uint8_t* here, const std::uint8_t* below) {
    const Pixels beside = hn::Max(hn::LoadU(tag, here - 1), hn::LoadU(tag, here + 1));
    const Pixels around = hn::Max(beside, hn::Max(max_of_three(above), max_of_three(below)));
    std::array<std::uint8_t, max_lanes / 8> bits{};
    hn::StoreMaskBits(tag, hn::Gt(hn::LoadU(tag, here), hn::Max(around, hn::Set(tag, min_contrast))), bits.data());
    return std::bit_cast<std::uint64_t>(bits);
}

std::vector<cv::KeyPoint> find_corners(const cv::Mat& grey) {
    const int right = grey.cols - corner_margin;
    const int bottom = grey.rows - corner_margin;
    std::vector<cv::KeyPoint> corners;
    if (right <= corner_margin || bottom <= corner_margin) return corners;

    // A row's last vector may run on into the next row. The margin below keeps that inside the image.
    const std::size_t stride = grey.cols + max_lanes;
    std::vector<std::uint8_t> last_three_rows(3 * stride);
    const auto contrast = [&](int y, int x) { return &last_three_rows[y % 3 * stride + x]; };
    constexpr int first = corner_margin - 1;
    for (int y = first - 1; y < bottom; ++y) {
        find_contrast(grey.ptr(y + 1, first), grey.step[0], right + 1 - first, contrast(y + 1, first));
        if (y < corner_margin) continue;
        for (int left = corner_margin; left < right; left += hn::Lanes(tag)) {
            std::uint64_t peaks = find_peaks(contrast(y - 1, left), contrast(y, left), contrast(y + 1, left));
            for (; peaks != 0; peaks &= peaks - 1) {
                const int x = left + std::countr_zero(peaks);
                if (x < right) corners.emplace_back(cv::Point2f(x, y), ring_width, -1.f, *contrast(y, x) - 1.f);
            }
        }
    }
    return corners;
}

}  // namespace
}  // namespace wrasse::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wrasse::features {

HWY_EXPORT(find_corners);

std::vector<cv::KeyPoint> fast_corners(const cv::Mat& grey) { return HWY_DYNAMIC_DISPATCH(find_corners)(grey); }

}  // namespace wrasse::features
#endif
