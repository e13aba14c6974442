/// What every way of running a network offers.
#pragma once

#include "model/model.hpp"

namespace wrasse::steering {

struct Logits {
    std::array<float, class_count> yaw{};
    std::array<float, class_count> pitch{};
};

/// Not for two threads at once, though successive calls may come from different threads. On the processor it works on
/// the calling thread alone, so that it keeps to any thread budget and its results do not depend on one.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// Runs one image, as normalise() writes it, once for each element of `logits`. `masks` holds mask_size() factors
    /// for each of those samples, one sample after another, with each layer's at its `mask_offset`.
    virtual void run(std::span<const float> input, std::span<const float> masks, std::span<Logits> logits) = 0;
};

}  // namespace wrasse::steering

/// The entry points of libwrasse-torch.so, which is loaded only when it is used. The caller owns the result. They
/// throw std::runtime_error, as when `cuda` is asked for and LibTorch has none.
extern "C" {
[[gnu::visibility("default")]] wrasse::steering::Backend* wrasse_torch_backend(const wrasse::steering::Model& model,
                                                                               bool cuda);
/// A user's TorchScript module, which takes 1 x 3 x height x width and gives 14 numbers, yaw's and then pitch's, as one
/// tensor or a tuple of two. It is called once for each sample, and is given no masks.
[[gnu::visibility("default")]] wrasse::steering::Backend* wrasse_torchscript_backend(const char* path, int width,
                                                                                     int height, bool cuda);
}
