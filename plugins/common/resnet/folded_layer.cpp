#include "common/resnet/folded_layer.hpp"

#include <cmath>

namespace wrasse::resnet {

FoldedLayer::FoldedLayer(const Tensors& tensors, const Layer& layer) : Layer{layer}, live_channels{layer.out.channels} {
    const auto fill_panels = [](int channels) { return (channels + panel - 1) / panel * panel; };
    if (input != image) in.channels = fill_panels(in.channels);
    out.channels = convolved.channels = fill_panels(out.channels);

    const int taps = kernel * kernel;
    weights.resize(static_cast<std::size_t>(out.channels) * taps * in.channels);
    bias.resize(out.channels);
    const float* next = tensors.at(convolution + ".weight").values.data();
    for (int to = 0; to < live_channels; ++to) {
        const auto norm = [&](const char* part) { return tensors.at(batch_norm + part).values[to]; };
        const float gain = norm(".weight") / std::sqrt(norm(".running_var") + batch_norm_epsilon);
        bias[to] = norm(".bias") - gain * norm(".running_mean");
        for (int from = 0; from < layer.in.channels; ++from) {
            for (int tap = 0; tap < taps; ++tap) weights[(to * taps + tap) * in.channels + from] = gain * *next++;
        }
    }
}

}  // namespace wrasse::resnet
