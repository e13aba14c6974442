/// The steering network: a ResNet-18 with dropout after each convolution. The mean of its last layer over the image
/// feeds the linear heads "yaw" and "pitch".
#pragma once

#include "common/resnet/layers.hpp"

namespace wrasse::steering {

using namespace resnet;

/// Index k stands for the paper's class k - 3. Positive is left in yaw and nose up in pitch.
inline constexpr int class_count = 7;

/// Throws unless the width is 4 to 128 and each side of the input 32 to 1024.
void validate(const Architecture& architecture);

/// The tensor, of shape {1}, that holds ln(p / (1 - p)) for this layer's dropout rate p.
inline std::string dropout_logit(const Layer& layer) { return layer.convolution + ".dropout_logit"; }

/// The channels of all layers together, which is the length of one sample's masks.
int mask_size(const Architecture& architecture);

/// Every tensor of a model: those of layer_shapes() and dropout_logit(), and {yaw,pitch}.{weight,bias}.
std::map<std::string, Shape> tensor_shapes(const Architecture& architecture);

}  // namespace wrasse::steering
