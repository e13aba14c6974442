/// The one description of a ResNet-18's layers, from which every backend and trainer is built.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace wrasse::resnet {

inline constexpr float batch_norm_epsilon = 1e-5F;

inline constexpr int stage_count = 4;

using Shape = std::vector<std::int64_t>;

/// What may differ from one ResNet-18 to another.
struct Architecture {
    int width = 64;  ///< Channels of the first stage; each of the other three doubles them
    int input_width = 224;
    int input_height = 224;
    int stages = stage_count;  ///< Fewer leaves off the last ones

    bool operator==(const Architecture&) const = default;
};

struct Extent {
    int channels = 0;
    int height = 0;
    int width = 0;
};

/// Computes pool(relu(mask * batch_norm(convolution(input)) + residual)), less the parts that it lacks.
/// The convolution has no bias and is padded by `kernel / 2`. The mask holds one factor for each channel.
struct Layer {
    static constexpr int image = -1;

    std::string convolution{};      ///< Named as in torchvision and timm, such as "layer2.0.conv1"
    std::string batch_norm{};       ///< Such as "layer2.0.bn1"
    int input = image;              ///< The index of the earlier layer that feeds it
    std::optional<int> residual{};  ///< The index of the earlier layer that is added
    int kernel = 3;
    int stride = 1;
    bool relu = true;
    bool pool = false;  ///< The maximum over 3 x 3, with stride 2 and padding 1
    Extent in{};
    Extent convolved{};
    Extent out{};         ///< After pooling
    int mask_offset = 0;  ///< Where its channels start among those of all layers
    bool ends_stage = false;
};

/// In the order of evaluation.
std::vector<Layer> layers(const Architecture& architecture);

/// Laid out as in PyTorch: CONVOLUTION.weight and BATCH_NORM.{weight,bias,running_mean,running_var}.
std::map<std::string, Shape> layer_shapes(const Architecture& architecture);

}  // namespace wrasse::resnet
