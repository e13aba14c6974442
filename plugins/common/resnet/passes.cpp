#include "common/resnet/passes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/resnet/passes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wrasse::resnet::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, panel> floats;
constexpr hn::RebindToSigned<decltype(floats)> words;
constexpr hn::Rebind<std::int16_t, decltype(floats)> halves;
constexpr int lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;

HWY_INLINE Floats load(const float* from) { return hn::LoadU(floats, from); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, floats, to); }

HWY_INLINE Floats load(const Bf16* from) {
    const auto bits = hn::PromoteTo(words, hn::LoadU(halves, reinterpret_cast<const std::int16_t*>(from)));
    return hn::BitCast(floats, hn::ShiftLeft<16>(bits));
}

/// Highway's own conversion truncates, which would shrink the activations a little in every layer.
HWY_INLINE void store(Floats values, Bf16* to) {
    const auto bits = hn::ShiftRight<16>(hn::Add(hn::BitCast(words, values), hn::Set(words, 0x8000)));
    hn::StoreU(hn::DemoteTo(halves, bits), halves, reinterpret_cast<std::int16_t*>(to));
}

template <class T>
void finish_all(const T* sums, Extent extent, Epilogue<T> epilogue, T* out) {
    const Floats floor = hn::Set(floats, epilogue.floor);
    for (std::size_t at = 0; at < elements(extent);) {
        for (int channel = 0; channel < extent.channels; channel += lanes, at += lanes) {
            Floats value = hn::MulAdd(load(sums + at), load(epilogue.scale + channel), load(epilogue.shift + channel));
            if (epilogue.residual != nullptr) value = hn::Add(value, load(epilogue.residual + at));
            store(hn::Max(value, floor), out + at);
        }
    }
}

template <class T>
void pool_all(const T* in, Extent extent, T* out) {
    const auto [channels, height, width] = extent;
    for (int y = 0; y < height; y += 2) {
        // Taking an edge twice leaves the maximum as it is.
        const T* above = in + std::max(y - 1, 0) * width * channels;
        const T* level = in + y * width * channels;
        const T* below = in + std::min(y + 1, height - 1) * width * channels;
        const auto column = [&](int at) HWY_ATTR {
            return hn::Max(hn::Max(load(above + at), load(level + at)), load(below + at));
        };
        for (int channel = 0; channel < channels; channel += lanes) {
            Floats left = column(channel);
            for (int x = 0; x < width; x += 2) {
                const Floats right = column(std::min(x + 1, width - 1) * channels + channel);
                store(hn::Max(hn::Max(left, right), column(x * channels + channel)), out + x / 2 * channels + channel);
                left = right;
            }
        }
        out += (width + 1) / 2 * channels;
    }
}

template <class T>
void average_all(const T* in, Extent extent, float* means) {
    for (int channel = 0; channel < extent.channels; channel += lanes) {
        Floats sum = hn::Zero(floats);
        for (int pixel = 0; pixel < pixels(extent); ++pixel)
            sum = hn::Add(sum, load(in + pixel * extent.channels + channel));
        store(hn::Div(sum, hn::Set(floats, static_cast<float>(pixels(extent)))), means + channel);
    }
}

/// Calls `convert(vector, destination)` over values of any count.
template <class T, class Convert>
HWY_INLINE void convert_all(std::span<const float> values, T* out, Convert convert) {
    std::size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes) convert(load(&values[at]), out + at);
    if (at == values.size()) return;
    std::array<float, lanes> rest{};
    std::array<T, lanes> converted{};
    std::ranges::copy(values.subspan(at), rest.begin());
    convert(load(rest.data()), converted.data());
    std::copy_n(converted.begin(), values.size() - at, out + at);
}

void finish_fp32(const float* sums, Extent extent, const Epilogue<float>& epilogue, float* out) {
    finish_all(sums, extent, epilogue, out);
}
void finish_bf16(const Bf16* sums, Extent extent, const Epilogue<Bf16>& epilogue, Bf16* out) {
    finish_all(sums, extent, epilogue, out);
}
void pool_fp32(const float* in, Extent extent, float* out) { pool_all(in, extent, out); }
void pool_bf16(const Bf16* in, Extent extent, Bf16* out) { pool_all(in, extent, out); }
void average_fp32(const float* in, Extent extent, float* means) { average_all(in, extent, means); }
void average_bf16(const Bf16* in, Extent extent, float* means) { average_all(in, extent, means); }

void to_bf16(std::span<const float> values, Bf16* out) {
    convert_all(values, out, [](Floats some, Bf16* to) HWY_ATTR { store(some, to); });
}

void to_int16(std::span<const float> values, float scale, std::int16_t* out) {
    convert_all(values, out, [scale](Floats some, std::int16_t* to) HWY_ATTR {
        hn::StoreU(hn::DemoteTo(halves, hn::NearestInt(hn::Mul(some, hn::Set(floats, scale)))), halves, to);
    });
}

float largest_magnitude(std::span<const float> values) {
    Floats most = hn::Zero(floats);
    std::size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes) most = hn::Max(most, hn::Abs(load(&values[at])));
    float largest = hn::GetLane(hn::MaxOfLanes(floats, most));
    for (const float value : values.subspan(at)) largest = std::max(largest, std::abs(value));
    return largest;
}

float largest_square(const float* in, Extent extent) {
    Floats most = hn::Zero(floats);
    for (int pixel = 0; pixel < pixels(extent); ++pixel) {
        Floats sum = hn::Zero(floats);
        for (int channel = 0; channel < extent.channels; channel += lanes, in += lanes) {
            sum = hn::MulAdd(load(in), load(in), sum);
        }
        most = hn::Max(most, hn::SumOfLanes(floats, sum));
    }
    return hn::GetLane(most);
}

}  // namespace
}  // namespace wrasse::resnet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wrasse::resnet {

HWY_EXPORT(finish_fp32);
HWY_EXPORT(finish_bf16);
HWY_EXPORT(pool_fp32);
HWY_EXPORT(pool_bf16);
HWY_EXPORT(average_fp32);
HWY_EXPORT(average_bf16);
HWY_EXPORT(to_bf16);
HWY_EXPORT(to_int16);
HWY_EXPORT(largest_magnitude);
HWY_EXPORT(largest_square);

constexpr float least_peak = 1e-15F;

void finish(const float* sums, Extent extent, const Epilogue<float>& epilogue, float* out) {
    HWY_DYNAMIC_DISPATCH(finish_fp32)(sums, extent, epilogue, out);
}
void finish(const Bf16* sums, Extent extent, const Epilogue<Bf16>& epilogue, Bf16* out) {
    HWY_DYNAMIC_DISPATCH(finish_bf16)(sums, extent, epilogue, out);
}
void max_pool(const float* in, Extent extent, float* out) { HWY_DYNAMIC_DISPATCH(pool_fp32)(in, extent, out); }
void max_pool(const Bf16* in, Extent extent, Bf16* out) { HWY_DYNAMIC_DISPATCH(pool_bf16)(in, extent, out); }
void average(const float* in, Extent extent, float* means) { HWY_DYNAMIC_DISPATCH(average_fp32)(in, extent, means); }
void average(const Bf16* in, Extent extent, float* means) { HWY_DYNAMIC_DISPATCH(average_bf16)(in, extent, means); }
void round_to_bf16(std::span<const float> values, Bf16* out) { HWY_DYNAMIC_DISPATCH(to_bf16)(values, out); }
void quantise(std::span<const float> values, float scale, std::int16_t* out) {
    HWY_DYNAMIC_DISPATCH(to_int16)(values, scale, out);
}

float peak(std::span<const float> values) {
    return std::max(HWY_DYNAMIC_DISPATCH(largest_magnitude)(values), least_peak);
}

float longest_pixel(const float* in, Extent extent) {
    if (extent.channels % panel != 0)
        return peak({in, elements(extent)}) * std::sqrt(static_cast<float>(extent.channels));
    return std::max(std::sqrt(HWY_DYNAMIC_DISPATCH(largest_square)(in, extent)), least_peak);
}

}  // namespace wrasse::resnet
#endif
