/// The backbone on the processor, and the heads.
#pragma once

#include "common/resnet/network.hpp"
#include "model/backend.hpp"

#include <numeric>

namespace wrasse::steering {

template <class T>
class TunedNetwork final : public Backend {
public:
    TunedNetwork(const Model& model, const typename Network<T>::Maker& make_convolution)
        : backbone_{model.architecture, model.tensors, make_convolution},
          yaw_{model.values("yaw.weight"), model.values("yaw.bias")},
          pitch_{model.values("pitch.weight"), model.values("pitch.bias")},
          features_(backbone_.last_layer().out.channels) {}

    void run(std::span<const float> input, std::span<const float> masks, std::span<Logits> logits) override {
        backbone_.run_stem(input);
        const FoldedLayer& last = backbone_.last_layer();
        const float* mask = masks.data();
        for (Logits& sample : logits) {
            backbone_.run_stages(mask, [&](const FoldedLayer& layer, const T* activations) {
                if (&layer == &last) average(activations, layer.out, features_.data());
            });
            sample = {yaw_(features_), pitch_(features_)};
            mask += last.mask_offset + last.live_channels;
        }
    }

private:
    struct Head {
        std::vector<float> weights, bias;

        std::array<float, class_count> operator()(std::span<const float> features) const {
            const std::size_t count = weights.size() / class_count;
            std::array<float, class_count> scores{};
            for (std::size_t k = 0; k < class_count; ++k) {
                scores[k] =
                    std::transform_reduce(features.data(), features.data() + count, &weights[k * count], bias[k]);
            }
            return scores;
        }
    };

    Network<T> backbone_;
    Head yaw_, pitch_;
    Aligned<float> features_;
};

}  // namespace wrasse::steering
