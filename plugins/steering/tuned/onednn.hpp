/// Convolutions on oneDNN, each on the calling thread, with weights packed once.
#pragma once

#include "common/resnet/convolution.hpp"
#include "model/architecture.hpp"

namespace wrasse::steering {

/// What oneDNN finds in this processor, within the limit of ONEDNN_MAX_CPU_ISA.
struct Instructions {
    bool avx512;
    bool amx;
};
Instructions instructions();

/// Rounds so that the errors of a kernel's taps cancel. Neighbouring pixels are alike, so that halves the logits'
/// error.
std::vector<Bf16> bf16_weights(const FoldedLayer& layer);

std::unique_ptr<Convolution<float>> fp32_convolution(const FoldedLayer& layer);
/// Needs AVX-512.
std::unique_ptr<Convolution<Bf16>> bf16_convolution(const FoldedLayer& layer);

}  // namespace wrasse::steering
