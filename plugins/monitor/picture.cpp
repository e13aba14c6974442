#include "picture.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace wrasse::monitor {
namespace {

constexpr int jpeg_quality = 70;

/// In cells, whose number along the longer side is `grid_side`.
constexpr int grid_side = 96;
constexpr int vote_radius = 4;
constexpr double vote_deviation = 1.3;
constexpr float least_vote = 0.2F;  ///< What a lone word gives at about two cells

int cell_along(double position, double length, int cells) {
    return static_cast<int>(std::fmin(std::fmax(position / length * cells, 0), cells - 1));
}

}  // namespace

common::Pixels pixels_of(const Image& image) {
    const int count = channels(image);
    if (image.width == 0 || image.height == 0) throw std::runtime_error{"an image has no pixels"};
    return {image.data.data(), static_cast<int>(image.width), static_cast<int>(image.height), count, image.step};
}

std::string small_jpeg(const common::Pixels& pixels, int longest) {
    const int factor = (std::max(pixels.width, pixels.height) + longest - 1) / longest;
    if (factor == 1) return common::encode_jpeg(pixels, jpeg_quality);

    const int across = std::min(factor, pixels.width);
    const int down = std::min(factor, pixels.height);
    const int width = pixels.width / across;
    const int height = pixels.height / down;
    const int count = pixels.channels;
    std::vector<std::uint8_t> small(std::size_t{1} * width * height * count);
    std::vector<std::uint32_t> sums(std::size_t{1} * width * across * count);
    auto out = small.begin();
    for (int y = 0; y < height; ++y) {
        std::ranges::fill(sums, 0);
        for (int row = y * down; row < (y + 1) * down; ++row) {
            std::transform(sums.begin(), sums.end(), pixels.data + row * pixels.step, sums.begin(), std::plus{});
        }
        for (int x = 0; x < width; ++x) {
            for (int channel = 0; channel < count; ++channel) {
                std::uint32_t sum = 0;
                for (int column = x * across; column < (x + 1) * across; ++column)
                    sum += sums[column * count + channel];
                *out++ = sum / (across * down);
            }
        }
    }
    return common::encode_jpeg({small.data(), width, height, count, std::size_t{1} * width * count}, jpeg_quality);
}

TopicRegions::TopicRegions(const Topics& topics) {
    const Words& words = topics.words;
    const std::uint64_t longer = std::max({words.width, words.height, 1U});
    columns = std::max<int>(grid_side * std::uint64_t{words.width} / longer, 1);
    rows = std::max<int>(grid_side * std::uint64_t{words.height} / longer, 1);

    std::array<float, vote_radius + 1> weights{};
    for (int d = 0; d <= vote_radius; ++d) weights[d] = std::exp(-0.5 * std::pow(d / vote_deviation, 2));
    std::map<int, std::vector<float>> votes;
    for (std::size_t i = 0; i < std::min({topics.labels.size(), words.x.size(), words.y.size()}); ++i) {
        std::vector<float>& cells = votes.try_emplace(topics.labels[i], columns * rows).first->second;
        const int column = cell_along(words.x[i], words.width, columns);
        const int row = cell_along(words.y[i], words.height, rows);
        for (int y = std::max(row - vote_radius, 0); y <= std::min(row + vote_radius, rows - 1); ++y) {
            for (int x = std::max(column - vote_radius, 0); x <= std::min(column + vote_radius, columns - 1); ++x) {
                cells[y * columns + x] += weights[std::abs(y - row)] * weights[std::abs(x - column)];
            }
        }
    }
    for (int cell = 0; cell < columns * rows; ++cell) {
        int winner = none;
        float thickest = least_vote;
        for (const auto& [topic, cells] : votes) {
            if (cells[cell] <= thickest) continue;
            winner = topic;
            thickest = cells[cell];
        }
        if (runs.empty() || runs[runs.size() - 2] != winner) runs.insert(runs.end(), {winner, 0});
        ++runs.back();
    }
}

}  // namespace wrasse::monitor
