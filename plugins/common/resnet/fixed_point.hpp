/// Convolutions in 16-bit fixed point. Any processor with vectors multiplies int16 twice as fast as float, and
/// 16 bits, unlike 8, leave room for Winograd's transforms, which save up to three products in four.
#pragma once

#include "common/resnet/convolution.hpp"

namespace wrasse::resnet {

/// Needs no calibration: each input is scaled by its own range, so that no value clips and no sum overflows.
std::unique_ptr<Convolution<float>> fixed_point_convolution(const FoldedLayer& layer);

}  // namespace wrasse::resnet
