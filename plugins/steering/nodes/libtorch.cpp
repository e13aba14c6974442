#include "libtorch.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>

namespace wrasse::steering {
namespace {

/// The library is never closed: LibTorch cannot be unloaded safely.
template <class Function>
Function* entry_point(const char* name) {
    void* library = dlopen("libwrasse-torch.so", RTLD_NOW | RTLD_LOCAL);
    void* entry = library != nullptr ? dlsym(library, name) : nullptr;
    if (entry == nullptr) {
        throw std::runtime_error{
            fmt::format("cannot load LibTorch: {}; install the package wrasse-torch, or run ./dev build", dlerror())};
    }
    return reinterpret_cast<Function*>(entry);
}

}  // namespace

std::unique_ptr<Backend> libtorch_backend(const Model& model, bool cuda) {
    return std::unique_ptr<Backend>{entry_point<decltype(wrasse_torch_backend)>("wrasse_torch_backend")(model, cuda)};
}

std::unique_ptr<Backend> torchscript_backend(const std::filesystem::path& path, cv::Size size, bool cuda) {
    const auto open = entry_point<decltype(wrasse_torchscript_backend)>("wrasse_torchscript_backend");
    return std::unique_ptr<Backend>{open(path.c_str(), size.width, size.height, cuda)};
}

}  // namespace wrasse::steering
