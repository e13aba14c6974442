#include "model/architecture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace wrasse::steering {

void validate(const Architecture& architecture) {
    const auto [width, columns, rows, stages] = architecture;
    if (width < 4 || width > 128) {
        throw std::runtime_error{fmt::format("the network's width is {}; it must be 4 to 128", width)};
    }
    if (std::min(columns, rows) < 32 || std::max(columns, rows) > 1024) {
        throw std::runtime_error{
            fmt::format("the network's input is {}x{}; each side must be 32 to 1024", columns, rows)};
    }
}

int mask_size(const Architecture& architecture) {
    const Layer last = layers(architecture).back();
    return last.mask_offset + last.out.channels;
}

std::map<std::string, Shape> tensor_shapes(const Architecture& architecture) {
    validate(architecture);
    const std::vector<Layer> all = layers(architecture);
    std::map<std::string, Shape> shapes = layer_shapes(architecture);
    for (const Layer& layer : all) shapes[dropout_logit(layer)] = {1};
    for (const std::string head : {"yaw", "pitch"}) {
        shapes[head + ".weight"] = {class_count, all.back().out.channels};
        shapes[head + ".bias"] = {class_count};
    }
    return shapes;
}

}  // namespace wrasse::steering
