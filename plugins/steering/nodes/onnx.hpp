#pragma once

#include "model/backend.hpp"

#include <memory>

namespace wrasse::steering {

/// A user's ONNX model, run by OpenCV. It takes 1 x 3 x height x width, and gives either one output of 14 numbers,
/// yaw's first, or two of 7 with "yaw" and "pitch" in their names. It is given no masks.
std::unique_ptr<Backend> onnx_backend(const std::filesystem::path& path, cv::Size size);

}  // namespace wrasse::steering
