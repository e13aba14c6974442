/// A trained network, and its file.
#pragma once

#include "common/resnet/preparation.hpp"
#include "common/resnet/safetensors.hpp"
#include "model/architecture.hpp"

namespace wrasse::steering {

struct Model {
    Architecture architecture{};
    Normalisation normalisation{};
    Tensors tensors{};  ///< Those of tensor_shapes()
    Metadata notes{};   ///< The file's other metadata, such as where the labels came from

    const std::vector<float>& values(const std::string& name) const { return tensors.at(name).values; }
};

/// Throws, naming the file and the fault, unless it holds a whole steering model with finite weights.
Model load_model(const std::filesystem::path& path);

/// Throws rather than write what load_model() would refuse.
void save_model(const std::filesystem::path& path, const Model& model, Storage storage = Storage::fp32);

}  // namespace wrasse::steering
