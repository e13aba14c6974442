/// Backends from libwrasse-torch.so, which the first call loads.
#pragma once

#include "model/backend.hpp"

#include <memory>

namespace wrasse::steering {

std::unique_ptr<Backend> libtorch_backend(const Model& model, bool cuda);
std::unique_ptr<Backend> torchscript_backend(const std::filesystem::path& path, cv::Size size, bool cuda);

}  // namespace wrasse::steering
