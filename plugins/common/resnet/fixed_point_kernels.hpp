/// The vector code of fixed_point.cpp.
#pragma once

#include "common/resnet/convolution.hpp"

namespace wrasse::resnet {

/// Pixels or tiles are multiplied this many at a time: with a panel, they fill the 16 registers of AVX2.
inline constexpr int rows_at_once = 6;

/// The product of some rows of activations with one panel of weights.
struct Product {
    const std::int16_t* activations;
    std::span<const int> rows;    ///< Where each starts within `activations`
    std::span<const int> pairs;   ///< Where each pair of adjacent values lies within a row
    const std::int16_t* weights;  ///< Pair of values x `panel` x 2, with the next product's straight after
    const float* steps;           ///< What one unit of each channel's sum is worth
};

/// Writes rows x `panel`.
void multiply(const Product& product, float* sums);

/// Where one panel of sums goes.
struct Destination {
    Extent extent;
    int channel;  ///< The panel's first
    float gain;   ///< Undoes the scale of the activations
    const Epilogue<float>* epilogue;
    float* out;
};

/// Finishes `count` x `panel` sums, as the pixels from `first` on.
void finish_pixels(const float* sums, int first, int count, const Destination& destination);

/// Some of an image's Winograd tiles, counted row by row.
struct Tiles {
    int side;  ///< 2 or 4
    int first;
    int count;
};

/// Writes position x tile x channel, with `stride` from one position to the next. Each position is multiplied by
/// `scale` over its growth, and rounded. `zeros` stands for any pixel outside the image.
void transform_tiles(const float* in, Extent extent, const float* zeros, Tiles tiles, float scale, std::int16_t* out,
                     int stride);

/// Transforms position x tile x `panel` sums back into pixels, and finishes those.
void finish_tiles(const float* sums, Tiles tiles, const Destination& destination);

}  // namespace wrasse::resnet
