#include "model/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace wrasse::steering {
namespace {

constexpr const char* model_format = "wrasse-steering";
constexpr const char* model_version = "1";
constexpr const char* model_family = "resnet18";

void require_whole(const Model& model) {
    const auto finite = [](const auto& values) {
        return std::ranges::all_of(values, [](float x) { return std::isfinite(x); });
    };
    const auto& [mean, deviation] = model.normalisation;
    if (!finite(mean) || !finite(deviation) || std::ranges::min(deviation) <= 0) {
        throw std::runtime_error{"its normalisation must be finite, with deviations above zero"};
    }
    require_tensors(model.tensors, tensor_shapes(model.architecture));
}

Model interpret(Safetensors file) {
    Metadata& metadata = file.metadata;
    take_format(metadata, model_format, model_version, "a steering model; make one with `wrasse train`");
    if (const std::string family = take(metadata, "architecture"); family != model_family) {
        throw std::runtime_error{fmt::format("its architecture is '{}', not '{}'", family, model_family)};
    }
    Model model{.tensors = std::move(file.tensors)};
    auto& [mean, deviation] = model.normalisation;
    take_numbers(metadata, "width", model.architecture.width);
    take_numbers(metadata, "input_width", model.architecture.input_width);
    take_numbers(metadata, "input_height", model.architecture.input_height);
    take_numbers(metadata, "mean", mean[0], mean[1], mean[2]);
    take_numbers(metadata, "std", deviation[0], deviation[1], deviation[2]);
    model.notes = std::move(metadata);
    require_whole(model);
    return model;
}

}  // namespace

Model load_model(const std::filesystem::path& path) { return load_safetensors(path, interpret); }

void save_model(const std::filesystem::path& path, const Model& model, Storage storage) {
    try {
        require_whole(model);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{fmt::format("will not save the model as '{}': {}", path.string(), error.what())};
    }
    Metadata metadata{{"format", model_format},
                      {"format_version", model_version},
                      {"architecture", model_family},
                      {"width", std::to_string(model.architecture.width)},
                      {"input_width", std::to_string(model.architecture.input_width)},
                      {"input_height", std::to_string(model.architecture.input_height)},
                      {"mean", fmt::format("{}", fmt::join(model.normalisation.mean, " "))},
                      {"std", fmt::format("{}", fmt::join(model.normalisation.deviation, " "))}};
    metadata.insert(model.notes.begin(), model.notes.end());
    write_safetensors(path, {model.tensors, metadata}, storage);
}

}  // namespace wrasse::steering
