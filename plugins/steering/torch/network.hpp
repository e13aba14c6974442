/// The network of model/architecture.hpp in LibTorch, for training and as the reference for other backends.
#pragma once

#include "libtorch_version.hpp"
#include "model/backend.hpp"

namespace wrasse::steering {

using Weights = std::map<std::string, at::Tensor>;

/// With `batch`, each batch norm uses the batch's own mean and variance, and overwrites its running ones with them.
enum class Statistics : std::uint8_t { running, batch };

/// Takes N x 3 x height x width images and N x mask_size() factors, none negative. Gives N x 14 logits, yaw's first.
at::Tensor forward(const std::vector<Layer>& layers, const Weights& weights, const at::Tensor& images,
                   const at::Tensor& masks, Statistics statistics);

/// Throws if `cuda` is asked for and there is none.
at::Device choose_device(bool cuda);

/// Makes LibTorch and its oneDNN do this thread's work on this thread.
void work_alone();

/// On the processor, a view of `values` that must not be written to.
at::Tensor to_device(std::span<const float> values, at::IntArrayRef shape, at::Device device);

/// Images as normalise() writes them, which LibTorch calls "channels last".
at::Tensor images_to_device(std::span<const float> input, Extent extent, at::Device device);

void copy_logits(const at::Tensor& scores, std::span<Logits> logits);

}  // namespace wrasse::steering
