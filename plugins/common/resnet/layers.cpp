#include "common/resnet/layers.hpp"

#include <fmt/core.h>

namespace wrasse::resnet {

std::vector<Layer> layers(const Architecture& architecture) {
    const Extent image{3, architecture.input_height, architecture.input_width};
    const auto strided = [](Extent extent, int channels, int stride) {
        return Extent{channels, (extent.height + stride - 1) / stride, (extent.width + stride - 1) / stride};
    };

    std::vector<Layer> all;
    const auto add = [&](int channels, Layer layer) {
        layer.in = layer.input == Layer::image ? image : all[layer.input].out;
        layer.convolved = strided(layer.in, channels, layer.stride);
        layer.out = strided(layer.convolved, channels, layer.pool ? 2 : 1);
        layer.mask_offset = all.empty() ? 0 : all.back().mask_offset + all.back().out.channels;
        all.push_back(std::move(layer));
        return static_cast<int>(all.size()) - 1;
    };

    int last =
        add(architecture.width, {.convolution = "conv1", .batch_norm = "bn1", .kernel = 7, .stride = 2, .pool = true});
    for (int stage = 0; stage < architecture.stages; ++stage) {
        const int channels = architecture.width << stage;
        for (int block = 0; block < 2; ++block) {
            const std::string name = fmt::format("layer{}.{}.", stage + 1, block);
            const int stride = stage > 0 && block == 0 ? 2 : 1;
            int shortcut = last;
            if (stride > 1) {
                shortcut = add(channels, {.convolution = name + "downsample.0",
                                          .batch_norm = name + "downsample.1",
                                          .input = last,
                                          .kernel = 1,
                                          .stride = stride,
                                          .relu = false});
            }
            last = add(channels,
                       {.convolution = name + "conv1", .batch_norm = name + "bn1", .input = last, .stride = stride});
            last =
                add(channels,
                    {.convolution = name + "conv2", .batch_norm = name + "bn2", .input = last, .residual = shortcut});
        }
        all.back().ends_stage = true;
    }
    return all;
}

std::map<std::string, Shape> layer_shapes(const Architecture& architecture) {
    std::map<std::string, Shape> shapes;
    for (const Layer& layer : layers(architecture)) {
        shapes[layer.convolution + ".weight"] = {layer.out.channels, layer.in.channels, layer.kernel, layer.kernel};
        for (const char* part : {".weight", ".bias", ".running_mean", ".running_var"}) {
            shapes[layer.batch_norm + part] = {layer.out.channels};
        }
    }
    return shapes;
}

}  // namespace wrasse::resnet
