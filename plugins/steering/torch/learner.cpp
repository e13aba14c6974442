#include "learner.hpp"

#include "model/dropout.hpp"
#include "network.hpp"

#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/softplus.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/InferenceMode.h>

#include <cmath>

namespace wrasse::steering {
namespace {

constexpr const char* first_moment = "adam.first_moment";
constexpr const char* second_moment = "adam.second_moment";

Tensor to_host(const at::Tensor& tensor) {
    const at::Tensor packed = tensor.cpu().contiguous();
    return {packed.sizes().vec(), {packed.data_ptr<float>(), packed.data_ptr<float>() + packed.numel()}};
}

/// Summed over the images and both heads. The paper prints the entropy's sign reversed, which rewards confidence.
at::Tensor prediction_loss(const at::Tensor& logits, const at::Tensor& classes, const Objective& objective) {
    const at::Tensor log_f = logits.view({-1, class_count}).log_softmax(1);
    const at::Tensor cross_entropy = log_f.gather(1, classes.unsqueeze(1)).sum() * (objective.smoothing - 1) -
                                     log_f.sum() * (objective.smoothing / class_count);
    const at::Tensor entropy = -(log_f.exp() * log_f).sum();
    return cross_entropy - entropy * objective.entropy;
}

/// The divergence from a unit normal prior (Gal, Hron and Kendall, 2017, equation 3): for each layer of D channels,
/// |W|^2 / (2 (1 - p)) + D (p ln p + (1 - p) ln (1 - p)).
at::Tensor divergence(const std::vector<Layer>& layers, const Weights& weights) {
    at::Tensor sum = (weights.at("yaw.weight").square().sum() + weights.at("pitch.weight").square().sum()) / 2;
    for (const Layer& layer : layers) {
        const at::Tensor logit = weights.at(dropout_logit(layer)).squeeze();
        const at::Tensor entropy = at::softplus(logit) - logit.sigmoid() * logit;
        sum = sum + weights.at(layer.convolution + ".weight").square().sum() * (logit.exp() + 1) / 2 -
              entropy * layer.out.channels;
    }
    return sum;
}

/// What Dropout::draw() computes, but with a gradient for the rates.
at::Tensor concrete_masks(const std::vector<Layer>& layers, const Weights& weights, const at::Tensor& uniforms) {
    std::vector<at::Tensor> logits;
    logits.reserve(layers.size());
    for (const Layer& layer : layers) logits.push_back(weights.at(dropout_logit(layer)).expand({layer.out.channels}));
    const at::Tensor logit = at::cat(logits);
    return ((logit + uniforms.logit()) / -dropout_temperature).sigmoid() * (logit.exp() + 1);
}

void prepare_thread() {
    work_alone();
    at::globalContext().setFlushDenormal(true);  // The weights of unused channels decay into them, and they are slow.
}

}  // namespace

/// Named tensors laid end to end, so that one operation updates them all. Convolutions lie channels last.
class Packing {
public:
    void add(const std::string& name, const Shape& shape) {
        entries_.emplace_back(name, shape);
        sizes_.push_back(c10::multiply_integers(shape));
    }

    at::Tensor pack(const Tensors& tensors, at::Device device) const {
        std::vector<at::Tensor> parts;
        for (const auto& [name, shape] : entries_) {
            const at::Tensor part = to_device(tensors.at(name).values, shape, device);
            parts.push_back((shape.size() == 4 ? part.permute({0, 2, 3, 1}) : part).flatten());
        }
        return at::cat(parts);
    }

    /// Adds views of `packed` to `weights`.
    void unpack(const at::Tensor& packed, Weights& weights) const {
        const std::vector<at::Tensor> parts = packed.split_with_sizes(sizes_);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const auto& [name, s] = entries_[i];
            weights[name] =
                s.size() == 4 ? parts[i].view({s[0], s[2], s[3], s[1]}).permute({0, 3, 1, 2}) : parts[i].view(s);
        }
    }

private:
    std::vector<std::pair<std::string, Shape>> entries_;
    std::vector<std::int64_t> sizes_;
};

struct Learner::Gradient {
    at::Tensor of_parameters;
    at::Tensor statistics;  ///< Batch norm's, of this part
};

struct Learner::State {
    Model blank;  ///< All but the tensors
    Objective objective;
    at::Device device;
    std::vector<Layer> layers;
    Packing parameter_packing{}, statistic_packing{};
    at::Tensor parameters{}, statistics{}, first{}, second{};

    // Sums over the step so far.
    at::Tensor gradient{}, statistic_sum{};
    std::int64_t images = 0;

    Weights unpack(const at::Tensor& packed_parameters, const at::Tensor& packed_statistics) const {
        Weights weights;
        parameter_packing.unpack(packed_parameters, weights);
        statistic_packing.unpack(packed_statistics, weights);
        return weights;
    }

    at::Tensor run(const Weights& weights, const Batch& batch, Statistics mode) const {
        const at::Tensor input = images_to_device(batch.input, layers.front().in, device);
        const at::Tensor uniforms = to_device(batch.uniforms, {input.size(0), -1}, device);
        return forward(layers, weights, input, concrete_masks(layers, weights, uniforms), mode);
    }
};

Learner::Learner(const Model& model, const Objective& objective, bool cuda, const Tensors& moments)
    : state_(new State{{model.architecture, model.normalisation, {}, model.notes},
                       objective,
                       choose_device(cuda),
                       layers(model.architecture)}) {
    prepare_thread();
    State& s = *state_;
    for (const auto& [name, shape] : tensor_shapes(model.architecture)) {
        (name.find(".running_") == std::string::npos ? s.parameter_packing : s.statistic_packing).add(name, shape);
    }
    s.parameters = s.parameter_packing.pack(model.tensors, s.device);
    s.statistics = s.statistic_packing.pack(model.tensors, s.device);
    s.gradient = at::zeros_like(s.parameters);
    s.statistic_sum = at::zeros_like(s.statistics);
    const auto moment = [&](const char* name) {
        if (moments.empty()) return at::zeros_like(s.parameters);
        return to_device(moments.at(name).values, s.parameters.sizes(), s.device).clone();
    };
    s.first = moment(first_moment);
    s.second = moment(second_moment);
}

Learner::~Learner() = default;

std::vector<Logits> Learner::predict(const Batch& batch) const {
    prepare_thread();
    const c10::InferenceMode no_gradients;
    const State& s = *state_;
    std::vector<Logits> logits(batch.classes.size() / 2);
    copy_logits(s.run(s.unpack(s.parameters, s.statistics), batch, Statistics::running), logits);
    return logits;
}

Learner::Pass Learner::backward(const Batch& batch) const {
    prepare_thread();
    const State& s = *state_;
    const at::Tensor leaf = s.parameters.detach().requires_grad_();
    const at::Tensor statistics = at::zeros_like(s.statistics);
    const at::Tensor classes =
        at::from_blob(const_cast<std::int64_t*>(batch.classes.data()), {std::ssize(batch.classes)}, at::kLong);

    const at::Tensor scores = s.run(s.unpack(leaf, statistics), batch, Statistics::batch);
    prediction_loss(scores, classes.to(s.device), s.objective).backward();
    Pass pass{std::vector<Logits>(scores.size(0)), std::make_shared<Gradient>(Gradient{leaf.grad(), statistics})};
    copy_logits(scores, pass.logits);
    return pass;
}

void Learner::accumulate(const Pass& pass) {
    prepare_thread();
    state_->gradient.add_(pass.gradient->of_parameters);
    state_->statistic_sum.add_(pass.gradient->statistics, std::ssize(pass.logits));
    state_->images += std::ssize(pass.logits);
}

void Learner::update(double learning_rate, std::int64_t step) {
    constexpr double beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8, batch_norm_momentum = 0.1;
    prepare_thread();
    State& s = *state_;

    // The prediction loss is a mean over the batch, so lambda 1 is the regulariser's only factor.
    const at::Tensor leaf = s.parameters.detach().requires_grad_();
    divergence(s.layers, s.unpack(leaf, s.statistics)).backward();
    s.gradient.div_(s.images).add_(leaf.grad(), s.objective.regularisation);

    s.first.lerp_(s.gradient, 1 - beta1);
    s.second.mul_(beta2).addcmul_(s.gradient, s.gradient, 1 - beta2);
    const double root_of_bias = std::sqrt(1 - std::pow(beta2, step));
    s.parameters.addcdiv_(s.first, s.second.sqrt().add_(epsilon * root_of_bias),
                          -learning_rate * root_of_bias / (1 - std::pow(beta1, step)));

    // The first steps are averaged evenly, so that a short run is not left with the statistics that it began with.
    s.statistics.lerp_(s.statistic_sum.div_(s.images), std::max(batch_norm_momentum, 1 / static_cast<double>(step)));
    s.gradient.zero_();
    s.statistic_sum.zero_();
    s.images = 0;
}

Model Learner::model() const {
    prepare_thread();
    Model model = state_->blank;
    for (const auto& [name, tensor] : state_->unpack(state_->parameters, state_->statistics)) {
        model.tensors[name] = to_host(tensor);
    }
    return model;
}

Tensors Learner::moments() const {
    return {{first_moment, to_host(state_->first)}, {second_moment, to_host(state_->second)}};
}

}  // namespace wrasse::steering
