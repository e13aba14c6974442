#include "train/starting_model.hpp"

#include "common/resnet/backbone.hpp"
#include "train/random.hpp"

#include <fmt/format.h>

#include <numeric>

namespace wrasse::steering {
namespace {

constexpr double first_dropout_rate = 0.1;

void set_dropout(Model& model, double rate) {
    for (const Layer& layer : layers(model.architecture)) {
        model.tensors.at(dropout_logit(layer)).values = {static_cast<float>(std::log(rate / (1 - rate)))};
    }
}

/// Of a convolution's weights (He and others, 2015).
double usual_deviation(const Layer& layer) {
    return std::sqrt(2.0 / (layer.out.channels * layer.kernel * layer.kernel));
}

/// Batch norm undoes any scale of the weights before it, so this changes no output. But timm's weights are ten times
/// the usual size, which makes each of Adam's steps a tenth as large and the regulariser a hundred times as strong.
void scale_as_usual(Model& model) {
    for (const Layer& layer : layers(model.architecture)) {
        std::vector<float>& weights = model.tensors.at(layer.convolution + ".weight").values;
        const double squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
        const double scale = std::min(1.0, usual_deviation(layer) / std::sqrt(squares / weights.size()));
        for (float& weight : weights) weight *= scale;
        for (float& mean : model.tensors.at(layer.batch_norm + ".running_mean").values) mean *= scale;
        for (float& variance : model.tensors.at(layer.batch_norm + ".running_var").values) {
            variance = std::max(0.0, (variance + batch_norm_epsilon) * scale * scale - batch_norm_epsilon);
        }
    }
}

Model random_model(int width, std::uint64_t seed) {
    Model model{.architecture = {.width = width}};
    for (const auto& [name, shape] : tensor_shapes(model.architecture)) {
        const auto size = std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{});
        model.tensors[name] = {shape, std::vector<float>(size)};
    }
    auto random = random_for(seed, Purpose::weights);
    const auto draw = [&](const std::string& name, double deviation) {
        std::normal_distribution<float> normal{0, static_cast<float>(deviation)};
        for (float& value : model.tensors.at(name).values) value = normal(random);
    };
    for (const Layer& layer : layers(model.architecture)) {
        draw(layer.convolution + ".weight", usual_deviation(layer));
        // Each block begins near the identity, which learns faster (Goyal and others, 2017).
        std::ranges::fill(model.tensors.at(layer.batch_norm + ".weight").values, layer.residual ? 0.1F : 1.0F);
        std::ranges::fill(model.tensors.at(layer.batch_norm + ".running_var").values, 1.0F);
    }
    draw("yaw.weight", 0.01);
    draw("pitch.weight", 0.01);
    set_dropout(model, first_dropout_rate);
    return model;
}

Model with_new_heads(Tensors tensors, const std::filesystem::path& path, std::uint64_t seed) {
    Backbone backbone;
    try {
        backbone = Backbone::among(std::move(tensors), stage_count);
    } catch (const std::runtime_error& fault) {
        throw WrongCall{fmt::format("cannot start from '{}': {}, or a steering model", path.string(), fault.what())};
    }
    Model model = random_model(backbone.width, seed);
    for (auto& [name, tensor] : backbone.tensors) model.tensors.at(name) = std::move(tensor);
    scale_as_usual(model);
    return model;
}

Model model_from(const std::filesystem::path& path, std::uint64_t seed) {
    Tensors tensors = read_safetensors(path).tensors;
    return tensors.contains("yaw.weight") ? load_model(path) : with_new_heads(std::move(tensors), path, seed);
}

}  // namespace

Model starting_model(const Start& start, std::uint64_t seed) {
    Model model = start.from.empty() ? random_model(start.width.value_or(Architecture{}.width), seed)
                                     : model_from(start.from, seed);
    if (start.width && start.width != model.architecture.width) {
        throw WrongCall{fmt::format("'{}' has a width of {}, not {}; leave out --width or --from", start.from.string(),
                                    model.architecture.width, *start.width)};
    }
    if (start.size) model.architecture = {model.architecture.width, start.size->width, start.size->height};
    validate(model.architecture);
    if (start.dropout) set_dropout(model, *start.dropout);
    model.notes.clear();
    return model;
}

}  // namespace wrasse::steering
