/// The one description of the network's layers, from which every backend and the trainer are built.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace wrasse::steering {

/// Index k stands for the paper's class k - 3. Positive is left in yaw and nose up in pitch.
inline constexpr int class_count = 7;
inline constexpr float batch_norm_epsilon = 1e-5F;

using Shape = std::vector<std::int64_t>;

/// What may differ from one ResNet-18 to another.
struct Architecture {
    int width = 64;  ///< Channels of the first stage; each of the other three doubles them
    int input_width = 224;
    int input_height = 224;

    bool operator==(const Architecture&) const = default;
};

/// Throws unless the width is 4 to 128 and each side of the input 32 to 1024.
void validate(const Architecture& architecture);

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

    /// The tensor, of shape {1}, that holds ln(p / (1 - p)) for this layer's dropout rate p.
    std::string dropout_logit() const { return convolution + ".dropout_logit"; }
};

/// In the order of evaluation. The mean of the last one over the image feeds the linear heads "yaw" and "pitch".
std::vector<Layer> layers(const Architecture& architecture);

/// The channels of all layers together, which is the length of one sample's masks.
int mask_size(const Architecture& architecture);

/// Every tensor of a model, laid out as in PyTorch: CONVOLUTION.{weight,dropout_logit},
/// BATCH_NORM.{weight,bias,running_mean,running_var} and {yaw,pitch}.{weight,bias}.
std::map<std::string, Shape> tensor_shapes(const Architecture& architecture);

}  // namespace wrasse::steering
