#include "tuned/tuned_backend.hpp"

#include "common/resnet/fixed_point.hpp"
#include "tuned/network.hpp"
#include "tuned/onednn.hpp"

#include <stdexcept>

namespace wrasse::steering {

bool available(Precision precision) { return precision != Precision::bf16 || instructions().avx512; }

Precision best_precision(const Architecture& architecture) {
    // AMX multiplies 32 channels at a time, so a narrower network would leave much of it idle.
    return architecture.width >= 32 && instructions().amx ? Precision::bf16 : Precision::int16;
}

std::unique_ptr<Backend> tuned_backend(const Model& model, Precision precision) {
    if (!available(precision))
        throw std::runtime_error{"bf16 needs a processor with AVX-512; choose another precision"};
    if (precision == Precision::bf16) return std::make_unique<TunedNetwork<Bf16>>(model, bf16_convolution);
    return std::make_unique<TunedNetwork<float>>(
        model, precision == Precision::int16 ? fixed_point_convolution : fp32_convolution);
}

}  // namespace wrasse::steering
