#pragma once

#include "common/resnet/safetensors.hpp"

namespace wrasse::resnet {

/// The weights of a ResNet-18's first stages, for an input in ImageNet's normalisation.
struct Backbone {
    int width = 0;
    int stages = 0;
    Tensors tensors{};  ///< Those of layer_shapes()

    /// Passes over later stages and heads. Throws a fault of "it" unless the tensors are those of a ResNet-18.
    static Backbone among(Tensors tensors, int stages);
    /// Likewise, and names the file.
    static Backbone load(const std::filesystem::path& path, int stages);

    /// Of all of its stages together.
    int channels() const { return width * ((1 << stages) - 1); }
};

}  // namespace wrasse::resnet
