/// Activations are laid out as rows x columns x channels, in float or Bf16.
#pragma once

#include "common/resnet/aligned.hpp"
#include "common/resnet/folded_layer.hpp"

#include <memory>

namespace wrasse::resnet {

/// The upper half of a float.
enum class Bf16 : std::uint16_t {};

/// Bias, dropout, residual and ReLU in one step: max(sum * scale + shift + residual, floor).
template <class T>
struct Epilogue {
    const float* scale = nullptr;  ///< For each channel
    const float* shift = nullptr;  ///< For each channel
    const T* residual = nullptr;   ///< May be null
    float floor = 0;
    bool identity = false;  ///< It changes nothing, so a convolution may leave it out
};

template <class T>
class Convolution {
public:
    Convolution() = default;
    Convolution(const Convolution&) = delete;
    Convolution& operator=(const Convolution&) = delete;
    virtual ~Convolution() = default;

    /// `out` overlaps neither `in` nor the residual.
    virtual void run(const T* in, const Epilogue<T>& epilogue, T* out) = 0;
};

}  // namespace wrasse::resnet
