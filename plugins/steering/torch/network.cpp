#include "network.hpp"

#include "learner.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <c10/core/InferenceMode.h>

#include <mutex>

namespace wrasse::steering {
namespace {

at::Tensor convolve(const Layer& layer, const at::Tensor& input, const at::Tensor& weight) {
    if (weight.requires_grad() && !strided_gradient_is_safe(layer.kernel, layer.in.channels)) {
        return at::conv2d(at::max_pool2d(input, 1, layer.stride), weight);
    }
    return at::conv2d(input, weight, {}, layer.stride, layer.kernel / 2);
}

}  // namespace

at::Tensor forward(const std::vector<Layer>& layers, const Weights& weights, const at::Tensor& images,
                   const at::Tensor& masks, Statistics statistics) {
    std::vector<std::int64_t> channels;
    channels.reserve(layers.size());
    for (const Layer& layer : layers) channels.push_back(layer.out.channels);
    const std::vector<at::Tensor> factors = masks.unsqueeze(2).unsqueeze(3).split_with_sizes(channels, 1);

    std::vector<at::Tensor> outputs;
    for (const Layer& layer : layers) {
        const auto norm = [&](const char* part) { return weights.at(layer.batch_norm + part); };
        const at::Tensor& input = layer.input == Layer::image ? images : outputs[layer.input];
        at::Tensor x = convolve(layer, input, weights.at(layer.convolution + ".weight"));
        x = at::batch_norm(x, norm(".weight"), norm(".bias"), norm(".running_mean"), norm(".running_var"),
                           statistics == Statistics::batch, /*momentum=*/1, batch_norm_epsilon, /*cudnn_enabled=*/true);
        // The mask and the ReLU keep the order of values, so pooling may come first and spare them three quarters.
        if (layer.pool) x = at::max_pool2d(x, 3, 2, 1);
        x = x * factors[outputs.size()].contiguous();
        if (layer.residual) x.add_(outputs[*layer.residual]);
        if (layer.relu) x.relu_();
        outputs.push_back(std::move(x));
    }
    const at::Tensor features = outputs.back().mean(at::IntArrayRef{2, 3});
    return at::cat({at::linear(features, weights.at("yaw.weight"), weights.at("yaw.bias")),
                    at::linear(features, weights.at("pitch.weight"), weights.at("pitch.bias"))},
                   1);
}

bool has_cuda() { return at::hasCUDA(); }

at::Device choose_device(bool cuda) {
    if (cuda && !has_cuda()) throw std::runtime_error{"this LibTorch has no CUDA, or finds no GPU"};
    return cuda ? at::kCUDA : at::kCPU;
}

void work_alone() {
    static std::once_flag once;
    std::call_once(once, at::set_num_threads, 1);
    at::init_num_threads();  // OpenMP keeps a count for each thread.
}

at::Tensor to_device(std::span<const float> values, at::IntArrayRef shape, at::Device device) {
    return at::from_blob(const_cast<float*>(values.data()), {std::ssize(values)}, at::kFloat).view(shape).to(device);
}

at::Tensor images_to_device(std::span<const float> input, Extent extent, at::Device device) {
    return to_device(input, {-1, extent.height, extent.width, extent.channels}, device).permute({0, 3, 1, 2});
}

void copy_logits(const at::Tensor& scores, std::span<Logits> logits) {
    const at::Tensor rows = scores.detach().to(at::kCPU, at::kFloat).reshape({std::ssize(logits), 2 * class_count});
    const at::Tensor packed = rows.contiguous();
    const float* next = packed.data_ptr<float>();
    for (Logits& sample : logits) {
        std::copy_n(next, class_count, sample.yaw.begin());
        std::copy_n(next + class_count, class_count, sample.pitch.begin());
        next += 2 * class_count;
    }
}

namespace {

class TorchBackend : public Backend {
public:
    TorchBackend(const Model& model, bool cuda) : device_(choose_device(cuda)), layers_(layers(model.architecture)) {
        work_alone();
        for (const auto& [name, tensor] : model.tensors) {
            const auto layout =
                tensor.shape.size() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
            weights_[name] = to_device(tensor.values, tensor.shape, device_).clone(layout);
        }
    }

    void run(std::span<const float> input, std::span<const float> masks, std::span<Logits> logits) override {
        work_alone();
        const c10::InferenceMode no_gradients;
        const std::int64_t samples = std::ssize(logits);
        const at::Tensor images = images_to_device(input, layers_.front().in, device_)
                                      .expand({samples, -1, -1, -1})
                                      .contiguous(at::MemoryFormat::ChannelsLast);
        const at::Tensor factors = to_device(masks, {samples, -1}, device_);
        copy_logits(forward(layers_, weights_, images, factors, Statistics::running), logits);
    }

private:
    at::Device device_;
    std::vector<Layer> layers_;
    Weights weights_;
};

}  // namespace
}  // namespace wrasse::steering

wrasse::steering::Backend* wrasse_torch_backend(const wrasse::steering::Model& model, bool cuda) {
    return new wrasse::steering::TorchBackend{model, cuda};
}
