#include "common/resnet/backbone.hpp"

#include <fmt/core.h>

namespace wrasse::resnet {
namespace {

int width_of_resnet18(const Tensors& tensors, int stages) {
    const auto stem = tensors.find("conv1.weight");
    if (stem == tensors.end() || stem->second.shape.size() != 4) {
        throw std::runtime_error{"it has no convolution 'conv1.weight'"};
    }
    const std::int64_t width = stem->second.shape[0];
    if (width < 4 || width > 128) throw std::runtime_error{fmt::format("its width is {}, not 4 to 128", width)};
    Architecture architecture{.width = static_cast<int>(width), .stages = stages};
    require_tensors(tensors, layer_shapes(architecture));

    // A ResNet-34 has every tensor of a ResNet-18, and more.
    architecture.stages = stage_count;
    const auto whole = layer_shapes(architecture);
    for (const auto& [name, tensor] : tensors) {
        if (name.starts_with("layer") && name.ends_with(".weight") && !whole.contains(name)) {
            throw std::runtime_error{fmt::format("it has a further tensor '{}'", name)};
        }
    }
    return architecture.width;
}

}  // namespace

Backbone Backbone::among(Tensors tensors, int stages) {
    try {
        const int width = width_of_resnet18(tensors, stages);
        const auto wanted = layer_shapes({.width = width, .stages = stages});
        std::erase_if(tensors, [&](const auto& entry) { return !wanted.contains(entry.first); });
        return {width, stages, std::move(tensors)};
    } catch (const std::runtime_error& fault) {
        throw std::runtime_error{fmt::format(
            "{}. It must be a ResNet-18 named as in torchvision, such as timm/resnet18.a1_in1k", fault.what())};
    }
}

Backbone Backbone::load(const std::filesystem::path& path, int stages) {
    return load_safetensors(path, [&](Safetensors file) { return among(std::move(file.tensors), stages); });
}

}  // namespace wrasse::resnet
