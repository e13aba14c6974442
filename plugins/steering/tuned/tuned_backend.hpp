/// The network on the processor, without LibTorch.
#pragma once

#include "model/backend.hpp"

#include <memory>

namespace wrasse::steering {

/// The numbers that convolutions multiply. int16 runs on kernels of our own, and the others on oneDNN.
enum class Precision : std::uint8_t { fp32, bf16, int16 };

inline constexpr std::array<std::string_view, 3> precision_names{"fp32", "bf16", "int16"};

inline std::string_view name(Precision precision) { return precision_names.at(static_cast<std::size_t>(precision)); }

/// Only bf16 can be lacking: it needs AVX-512.
bool available(Precision precision);

/// The fastest on this processor that keeps to the reference's classes.
Precision best_precision(const Architecture& architecture);

/// Throws if the precision is not available.
std::unique_ptr<Backend> tuned_backend(const Model& model, Precision precision);

}  // namespace wrasse::steering
