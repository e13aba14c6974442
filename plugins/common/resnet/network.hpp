/// Runs the layers, whatever does their convolutions.
#pragma once

#include "common/resnet/passes.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace wrasse::resnet {

template <class T>
class Network {
public:
    using Maker = std::function<std::unique_ptr<Convolution<T>>(const FoldedLayer&)>;

    Network(const Architecture& architecture, const Tensors& tensors, const Maker& make_convolution) {
        for (const Layer& description : layers(architecture)) {
            FoldedLayer layer{tensors, description};
            auto convolution = make_convolution(layer);
            layer.weights = std::vector<float>{};
            steps_.push_back({std::move(layer), std::move(convolution)});
        }
        share_buffers();
        const FoldedLayer& stem = steps_.front().layer;
        if constexpr (std::is_same_v<T, Bf16>) image_.resize(elements(stem.in));
        convolved_.resize(elements(stem.convolved));
        pooled_.resize(elements(stem.out));
        for (auto* each : {&scale_, &shift_}) each->resize(steps_.back().layer.out.channels);
    }

    /// Begins an image, as normalise() writes it. No mask is negative, so pooling can come before the epilogue, and
    /// this much is the same for any masks.
    void run_stem(std::span<const float> input) {
        const Step& stem = steps_.front();
        std::ranges::fill(scale_, 1.0F);
        std::ranges::fill(shift_, 0.0F);
        const Epilogue<T> none{.scale = scale_.data(), .shift = shift_.data(), .floor = no_floor, .identity = true};
        if constexpr (std::is_same_v<T, Bf16>) {
            round_to_bf16(input, image_.data());
            stem.convolution->run(image_.data(), none, convolved_.data());
        } else {
            stem.convolution->run(input.data(), none, convolved_.data());
        }
        max_pool(convolved_.data(), stem.layer.convolved, pooled_.data());
    }

    /// Finishes that image with each layer's factors at its `mask_offset` in `masks`, or with no masks if that is null.
    /// Calls `visit(layer, activations)` as each stage ends; they last until it returns.
    void run_stages(const float* masks, const auto& visit) {
        const Step& stem = steps_.front();
        finish(pooled_.data(), stem.layer.out, epilogue(stem.layer, masks), output(stem));
        for (const Step& step : std::span{steps_}.subspan(1)) {
            step.convolution->run(output(steps_[step.layer.input]), epilogue(step.layer, masks), output(step));
            if (step.layer.ends_stage) visit(step.layer, output(step));
        }
    }

    const FoldedLayer& last_layer() const { return steps_.back().layer; }

private:
    static constexpr float no_floor = std::numeric_limits<float>::lowest();

    struct Step {
        FoldedLayer layer;
        std::unique_ptr<Convolution<T>> convolution;
        std::size_t buffer = 0;
    };

    /// Gives each layer a buffer that no later layer still reads. Three serve for all, and so stay in the cache.
    void share_buffers() {
        std::vector<int> held_until;
        for (int index = 0; index < std::ssize(steps_); ++index) {
            Step& step = steps_[index];
            step.buffer =
                std::ranges::find_if(held_until, [&](int until) { return until < index; }) - held_until.begin();
            held_until.resize(std::max(held_until.size(), step.buffer + 1));
            buffers_.resize(held_until.size());
            buffers_[step.buffer].resize(std::max(buffers_[step.buffer].size(), elements(step.layer.out)));
            for (int later = index + 1; later < std::ssize(steps_); ++later) {
                const Layer& reader = steps_[later].layer;
                if (reader.input == index || reader.residual == index) held_until[step.buffer] = later;
            }
        }
    }

    /// A channel's mask is one more factor in its scale and shift, so dropout costs nothing for each pixel.
    Epilogue<T> epilogue(const FoldedLayer& layer, const float* masks) {
        for (int channel = 0; channel < layer.out.channels; ++channel) {
            scale_[channel] =
                channel < layer.live_channels && masks != nullptr ? masks[layer.mask_offset + channel] : 1;
            shift_[channel] = scale_[channel] * layer.bias[channel];
        }
        return {scale_.data(), shift_.data(), layer.residual ? output(steps_[*layer.residual]) : nullptr,
                layer.relu ? 0 : no_floor};
    }

    T* output(const Step& step) { return buffers_[step.buffer].data(); }

    std::vector<Step> steps_;
    std::vector<Aligned<T>> buffers_;
    Aligned<T> image_, convolved_, pooled_;
    Aligned<float> scale_, shift_;
};

}  // namespace wrasse::resnet
