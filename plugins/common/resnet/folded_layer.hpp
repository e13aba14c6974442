#pragma once

#include "common/resnet/safetensors.hpp"

#include <span>

namespace wrasse::resnet {

/// The kernels work on this many channels at a time.
inline constexpr int panel = 16;

/// A layer with its batch norm folded into the convolution, and channels of zeros added to fill whole panels.
struct FoldedLayer : Layer {
    FoldedLayer(const Tensors& tensors, const Layer& layer);

    int live_channels;           ///< Of the output, before any were added
    std::vector<float> weights;  ///< Output channel x row x column x input channel
    std::vector<float> bias;

    /// The weights of one output channel.
    std::span<const float> filter(int channel) const {
        const std::size_t size = weights.size() / out.channels;
        return std::span{weights}.subspan(channel * size, size);
    }
};

inline int pixels(Extent extent) { return extent.height * extent.width; }
inline std::size_t elements(Extent extent) { return static_cast<std::size_t>(pixels(extent)) * extent.channels; }

}  // namespace wrasse::resnet
