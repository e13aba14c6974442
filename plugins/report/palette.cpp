#include "palette.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace wrasse::report {

Palette::Palette(std::span<const double> weights)
    : rgb_(weights.size(), grey), coloured_(heaviest(weights, colours.size())) {
    std::ranges::sort(coloured_);
    for (std::size_t i = 0; i < coloured_.size(); ++i) rgb_[coloured_[i]] = colours[i];
}

Palette Palette::repeating(std::size_t topics) {
    Palette palette({});
    for (std::size_t topic = 0; topic < topics; ++topic) {
        palette.rgb_.push_back(colours[topic % colours.size()]);
        palette.coloured_.push_back(topic);
    }
    return palette;
}

std::string css_colour(std::uint32_t rgb) { return fmt::format("#{:06x}", rgb); }

std::vector<std::size_t> heaviest(std::span<const double> weights, std::size_t count) {
    std::vector<std::size_t> indices(weights.size());
    std::iota(indices.begin(), indices.end(), 0);
    std::ranges::sort(indices, {}, [&](std::size_t i) { return std::pair(-weights[i], i); });
    indices.resize(std::min(count, indices.size()));
    return indices;
}

}  // namespace wrasse::report
