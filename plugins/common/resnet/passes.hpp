/// The single passes over activations that go between convolutions.
#pragma once

#include "common/resnet/convolution.hpp"

namespace wrasse::resnet {

/// `out` may be `sums`.
void finish(const float* sums, Extent extent, const Epilogue<float>& epilogue, float* out);
void finish(const Bf16* sums, Extent extent, const Epilogue<Bf16>& epilogue, Bf16* out);

/// Layer::pool.
void max_pool(const float* in, Extent extent, float* out);
void max_pool(const Bf16* in, Extent extent, Bf16* out);

/// Each channel's mean over the image.
void average(const float* in, Extent extent, float* means);
void average(const Bf16* in, Extent extent, float* means);

/// To the nearest.
void round_to_bf16(std::span<const float> values, Bf16* out);

/// Rounds each value times `scale`, which must then be in range.
void quantise(std::span<const float> values, float scale, std::int16_t* out);

/// The largest magnitude, but never so small that dividing by it overflows.
float peak(std::span<const float> values);
/// Likewise, a bound on the Euclidean length of one pixel's channels.
float longest_pixel(const float* in, Extent extent);

}  // namespace wrasse::resnet
