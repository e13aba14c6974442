#include "common/resnet/fixed_point_kernels.hpp"

#include "common/resnet/winograd.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/resnet/fixed_point_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wrasse::resnet::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, panel> floats;
constexpr hn::RebindToSigned<decltype(floats)> words;
constexpr int lanes = hn::MaxLanes(floats);
constexpr int vectors = panel / lanes;
using Floats = hn::Vec<decltype(floats)>;
using Words = hn::Vec<decltype(words)>;

/// Each word holds two int16; gives low * low + high * high.
HWY_INLINE Words pair_products(Words a, Words b) {
#if HWY_TARGET == HWY_SCALAR
    const auto low = [](Words pair) { return hn::ShiftRight<16>(hn::ShiftLeft<16>(pair)); };
    return hn::Add(hn::Mul(low(a), low(b)), hn::Mul(hn::ShiftRight<16>(a), hn::ShiftRight<16>(b)));
#else
    const hn::Repartition<std::int16_t, decltype(words)> pairs;
    Words rest = hn::Zero(words);
    const Words some =
        hn::ReorderWidenMulAccumulate(words, hn::BitCast(pairs, a), hn::BitCast(pairs, b), hn::Zero(words), rest);
    return hn::RearrangeToOddPlusEven(some, rest);
#endif
}

/// Highway's x86 vectors are of int64 to the compiler. GCC would keep each total as both types, and spill half.
using Total [[gnu::vector_size(sizeof(Words))]] = std::int32_t;

/// Where multiply_all() has got to.
struct Progress {
    const int* rows;
    float* sums;
    const char* ahead;  ///< Walks through the next product's weights, so that memory is kept busy at an even rate
    std::ptrdiff_t pace;
};

template <int count>
void multiply_rows(const Product& product, int groups, Progress& progress) {
    auto [rows, sums, ahead, pace] = progress;
    const float* const steps = product.steps;
    for (; groups > 0; --groups, rows += count, sums += count * panel) {
        Total totals[count * vectors];
        const std::int16_t* starts[count];
        for (int row = 0; row < count; ++row) starts[row] = product.activations + rows[row];
#pragma GCC unroll 24
        for (int i = 0; i < count * vectors; ++i) totals[i] = Total{};
        const auto* weights = reinterpret_cast<const std::int32_t*>(product.weights);
        const int* pair = product.pairs.data();
        const int* const end = pair + product.pairs.size();
        do {
            __builtin_prefetch(ahead, 0, 2);
#pragma GCC unroll 24
            for (int i = 0; i < count * vectors; ++i) {
                float both = 0;
                std::memcpy(&both, starts[i / vectors] + *pair, sizeof both);
                const Words products = pair_products(hn::BitCast(words, hn::Set(floats, both)),
                                                     hn::Load(words, weights + i % vectors * lanes));
                totals[i] += __builtin_bit_cast(Total, products);
            }
            weights += panel;
            ahead += pace;
        } while (++pair != end);
#pragma GCC unroll 24
        for (int i = 0; i < count * vectors; ++i) {
            const Floats step = hn::LoadU(floats, steps + i % vectors * lanes);
            hn::Store(hn::Mul(hn::ConvertTo(floats, __builtin_bit_cast(Words, totals[i])), step), floats,
                      sums + i * lanes);
        }
    }
    progress = {rows, sums, ahead, pace};
}

void multiply_all(const Product& product, float* sums) {
    static constexpr std::array<decltype(&multiply_rows<1>), rows_at_once> kernels{
        multiply_rows<1>, multiply_rows<2>, multiply_rows<3>, multiply_rows<4>, multiply_rows<5>, multiply_rows<6>};
    const auto rows = static_cast<int>(product.rows.size());
    const int groups = (rows + rows_at_once - 1) / rows_at_once;
    const std::int16_t* next = product.weights + product.pairs.size() * panel * 2;
    Progress progress{product.rows.data(), sums, reinterpret_cast<const char*>(next),
                      (panel * 4 + groups - 1) / groups};
    // As even as can be, because a group of few rows waits on its loads.
    if (rows % groups > 0) kernels[rows / groups](product, rows % groups, progress);
    kernels[rows / groups - 1](product, groups - rows % groups, progress);
}

/// The epilogue of one vector of channels.
class Finisher {
public:
    HWY_INLINE Finisher(const Destination& to, int lane)
        : scale_{hn::Mul(hn::LoadU(floats, to.epilogue->scale + to.channel + lane), hn::Set(floats, to.gain))},
          shift_{hn::LoadU(floats, to.epilogue->shift + to.channel + lane)},
          floor_{hn::Set(floats, to.epilogue->floor)},
          residual_{to.epilogue->residual},
          out_{to.out},
          channels_{to.extent.channels},
          channel_{to.channel + lane} {}

    HWY_INLINE void operator()(Floats sum, int pixel) const {
        const int at = pixel * channels_ + channel_;
        Floats value = hn::MulAdd(sum, scale_, shift_);
        if (residual_ != nullptr) value = hn::Add(value, hn::LoadU(floats, residual_ + at));
        hn::StoreU(hn::Max(value, floor_), floats, out_ + at);
    }

private:
    Floats scale_, shift_, floor_;
    const float* residual_;
    float* out_;
    int channels_, channel_;
};

void finish_all_pixels(const float* sums, int first, int count, const Destination& destination) {
    for (int lane = 0; lane < panel; lane += lanes) {
        const Finisher finish{destination, lane};
        for (int i = 0; i < count; ++i) finish(hn::Load(floats, sums + i * panel + lane), first + i);
    }
}

HWY_INLINE Floats times_plus(float factor, Floats x, Floats y) { return hn::MulAdd(hn::Set(floats, factor), x, y); }

HWY_INLINE std::array<Floats, 4> to_points(const std::array<Floats, 4>& d) {
    return {hn::Sub(d[2], d[0]), hn::Add(d[2], d[1]), hn::Sub(d[2], d[1]), hn::Sub(d[3], d[1])};
}

HWY_INLINE std::array<Floats, 2> from_points(const std::array<Floats, 4>& m) {
    return {hn::Add(hn::Add(m[1], m[2]), m[0]), hn::Add(hn::Sub(m[1], m[2]), m[3])};
}

constexpr float a = Winograd<4>::a;
constexpr float b = Winograd<4>::b;

HWY_INLINE std::array<Floats, 6> to_points(const std::array<Floats, 6>& d) {
    const Floats even_a = times_plus(-b * b, d[2], d[4]);
    const Floats odd_a = times_plus(-b * b, d[1], d[3]);
    const Floats even_b = times_plus(-a * a, d[2], d[4]);
    const Floats odd_b = times_plus(-a * a, d[1], d[3]);
    return {times_plus(-a * a - b * b, d[2], hn::Add(d[0], d[4])),
            times_plus(a, odd_a, even_a),
            times_plus(-a, odd_a, even_a),
            times_plus(b, odd_b, even_b),
            times_plus(-b, odd_b, even_b),
            times_plus(-a * a - b * b, d[3], hn::Add(d[1], d[5]))};
}

HWY_INLINE std::array<Floats, 4> from_points(const std::array<Floats, 6>& m) {
    const Floats even_a = hn::Add(m[1], m[2]);
    const Floats odd_a = hn::Sub(m[1], m[2]);
    const Floats even_b = hn::Add(m[3], m[4]);
    const Floats odd_b = hn::Sub(m[3], m[4]);
    return {hn::Add(hn::Add(even_a, even_b), m[0]), times_plus(a, odd_a, hn::Mul(hn::Set(floats, b), odd_b)),
            times_plus(a * a, even_a, hn::Mul(hn::Set(floats, b * b), even_b)),
            times_plus(a * a * a, odd_a, times_plus(b * b * b, odd_b, m[5]))};
}

/// Adding 1.5 * 2^23 leaves the nearest integer in a float's low bits.
HWY_INLINE void store_rounded(Floats values, float scale, std::int16_t* to) {
    const hn::Rebind<std::int16_t, decltype(floats)> halves;
    const Floats offset = hn::Set(floats, 0x1.8p23F);
    const Words rounded = hn::Sub(hn::BitCast(words, times_plus(scale, values, offset)), hn::BitCast(words, offset));
    hn::StoreU(hn::DemoteTo(halves, rounded), halves, to);
}

#if HWY_ARCH_ARM
/// NEON's vectors have a constructor, which GCC will not inline into std::array's: that is not compiled for the target.
template <int size>
struct Line : std::array<Floats, size> {
    HWY_INLINE Line() : std::array<Floats, size>{} {}
    using std::array<Floats, size>::operator=;
};
#else
/// A row or a column of a tile, not yet filled in.
template <int size>
using Line = std::array<Floats, size>;
#endif

template <int side>
void transform_tiles_of(const float* in, Extent extent, const float* zeros, Tiles tiles, float scale, std::int16_t* out,
                        int stride) {
    constexpr int span = side + 2;
    const auto [channels, height, width] = extent;
    const int across = (width + side - 1) / side;
    float scales[span][span];
    for (int i = 0; i < span; ++i) {
        for (int j = 0; j < span; ++j) scales[i][j] = scale / (Winograd<side>::growth[i] * Winograd<side>::growth[j]);
    }
    for (int tile = tiles.first; tile < tiles.first + tiles.count; ++tile) {
        const float* sources[span][span];
        for (int i = 0, y = tile / across * side - 1; i < span; ++i, ++y) {
            for (int j = 0, x = tile % across * side - 1; j < span; ++j, ++x) {
                sources[i][j] = y >= 0 && y < height && x >= 0 && x < width ? in + (y * width + x) * channels : zeros;
            }
        }
        for (int channel = 0; channel < channels; channel += lanes, out += lanes) {
            Line<span> columns[span];
            for (int i = 0; i < span; ++i) {
                Line<span> row;
                for (int j = 0; j < span; ++j) row[j] = hn::LoadU(floats, sources[i][j] + channel);
                row = to_points(row);
                for (int j = 0; j < span; ++j) columns[j][i] = row[j];
            }
            for (int j = 0; j < span; ++j) {
                const std::array<Floats, span> column = to_points(columns[j]);
                for (int i = 0; i < span; ++i) store_rounded(column[i], scales[i][j], out + (i * span + j) * stride);
            }
        }
    }
}

template <int side>
void finish_tiles_of(const float* sums, Tiles tiles, const Destination& destination) {
    constexpr int span = side + 2;
    const auto [channels, height, width] = destination.extent;
    const int across = (width + side - 1) / side;
    const int stride = tiles.count * panel;
    for (int tile = tiles.first; tile < tiles.first + tiles.count; ++tile) {
        const int top = tile / across * side;
        const int left = tile % across * side;
        for (int lane = 0; lane < panel; lane += lanes, sums += lanes) {
            Line<span> rows[side];
            for (int j = 0; j < span; ++j) {
                Line<span> column;
                for (int i = 0; i < span; ++i) column[i] = hn::Load(floats, sums + (i * span + j) * stride);
                const std::array<Floats, side> shorter = from_points(column);
                for (int i = 0; i < side; ++i) rows[i][j] = shorter[i];
            }
            const Finisher finish{destination, lane};
            for (int i = 0; i < side && top + i < height; ++i) {
                const std::array<Floats, side> row = from_points(rows[i]);
                for (int j = 0; j < side; ++j) {
                    if (left + j < width) finish(row[j], (top + i) * width + left + j);
                }
            }
        }
    }
}

void transform_all_tiles(const float* in, Extent extent, const float* zeros, Tiles tiles, float scale,
                         std::int16_t* out, int stride) {
    (tiles.side == 4 ? transform_tiles_of<4> : transform_tiles_of<2>)(in, extent, zeros, tiles, scale, out, stride);
}

void finish_all_tiles(const float* sums, Tiles tiles, const Destination& destination) {
    (tiles.side == 4 ? finish_tiles_of<4> : finish_tiles_of<2>)(sums, tiles, destination);
}

}  // namespace
}  // namespace wrasse::resnet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wrasse::resnet {

HWY_EXPORT(multiply_all);
HWY_EXPORT(finish_all_pixels);
HWY_EXPORT(transform_all_tiles);
HWY_EXPORT(finish_all_tiles);

void multiply(const Product& product, float* sums) { HWY_DYNAMIC_DISPATCH(multiply_all)(product, sums); }

void finish_pixels(const float* sums, int first, int count, const Destination& destination) {
    HWY_DYNAMIC_DISPATCH(finish_all_pixels)(sums, first, count, destination);
}

void transform_tiles(const float* in, Extent extent, const float* zeros, Tiles tiles, float scale, std::int16_t* out,
                     int stride) {
    HWY_DYNAMIC_DISPATCH(transform_all_tiles)(in, extent, zeros, tiles, scale, out, stride);
}

void finish_tiles(const float* sums, Tiles tiles, const Destination& destination) {
    HWY_DYNAMIC_DISPATCH(finish_all_tiles)(sums, tiles, destination);
}

}  // namespace wrasse::resnet
#endif
