/// What particular versions of LibTorch need. Include this before any of its headers.
#pragma once

// LibTorch 2's headers bring a fmt of their own, which hides the one that we link: use none in this folder.

// In C++20, Clang refuses 1.13's List.h unless IValue is complete by then.
#include <ATen/core/ivalue.h>

// LibTorch declares this class and never uses it, so clang-tidy takes it for our Tensor in the wrong namespace.
namespace caffe2 {
class Tensor;
using TensorPointer = Tensor*;
}  // namespace caffe2

namespace wrasse::steering {

/// The oneDNN 2.6 under LibTorch 1.13 overruns a buffer in the gradient of a strided 1 x 1 convolution whose input
/// channels do not fill its vectors.
constexpr bool strided_gradient_is_safe(int kernel, int channels) { return kernel > 1 || channels % 16 == 0; }

}  // namespace wrasse::steering
