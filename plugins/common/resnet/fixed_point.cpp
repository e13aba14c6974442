#include "common/resnet/fixed_point.hpp"

#include "common/resnet/fixed_point_kernels.hpp"
#include "common/resnet/passes.hpp"
#include "common/resnet/winograd.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wrasse::resnet {
namespace {

/// No pixel's channels are scaled to a Euclidean length above this, so each fits int16. Weights are scaled so that
/// their length times a row's is at most twice its square, which fits int32 with room for rounding; by Cauchy and
/// Schwarz, so does every sum.
constexpr float full_scale = 32000;

int divide_up(int count, int size) { return (count + size - 1) / size; }

/// Panels of weights, as Product reads them.
class Panels {
public:
    Panels(int count, int depth)
        : depth_{depth}, weights_(static_cast<std::size_t>(count) * depth * panel), steps_(count * panel) {}

    /// `reach` bounds a row's length, in pixels' lengths. The sums come out multiplied by `gain`.
    void set(int index, int lane, std::span<const float> filter, float reach, float gain) {
        const float length = std::sqrt(std::transform_reduce(filter.begin(), filter.end(), filter.begin(), 0.0F));
        const float step = std::max(length * reach / 2, peak(filter)) / full_scale;
        steps_[index * panel + lane] = step * gain;
        rounded_.resize(filter.size());
        quantise(filter, 1 / step, rounded_.data());
        std::int16_t* pair = &weights_[static_cast<std::size_t>(index) * depth_ * panel + 2 * lane];
        for (int k = 0; k < depth_; k += 2, pair += 2 * panel) std::copy_n(&rounded_[k], 2, pair);
    }

    const std::int16_t* weights(int index) const { return &weights_[static_cast<std::size_t>(index) * depth_ * panel]; }
    const float* steps(int index) const { return &steps_[index * panel]; }

private:
    int depth_;
    Aligned<std::int16_t> weights_;
    std::vector<float> steps_;
    std::vector<std::int16_t> rounded_;
};

/// Any kernel and stride. Each row of the kernel meets one run of a copy of the image that has a border of zeros.
class DirectConvolution final : public Convolution<float> {
public:
    explicit DirectConvolution(const FoldedLayer& layer)
        : in_{layer.in},
          out_{layer.convolved},
          kernel_{layer.kernel},
          run_length_{divide_up(kernel_ * in_.channels, 2) * 2},
          pitch_{(in_.width + kernel_) * in_.channels},
          panels_{out_.channels / panel, kernel_ * run_length_},
          bordered_((in_.height + kernel_) * pitch_) {
        const int taps = kernel_ * in_.channels;
        std::vector<float> filter(kernel_ * run_length_);
        for (int to = 0; to < out_.channels; ++to) {
            for (int y = 0; y < kernel_; ++y) std::copy_n(&layer.filter(to)[y * taps], taps, &filter[y * run_length_]);
            panels_.set(to / panel, to % panel, filter, static_cast<float>(kernel_), 1);
        }
        for (int y = 0; y < kernel_; ++y) {
            for (int tap = 0; tap < taps; tap += 2) pairs_.push_back(y * pitch_ + tap);
        }
        for (int y = 0; y < out_.height; ++y) {
            for (int x = 0; x < out_.width; ++x) corners_.push_back(layer.stride * (y * pitch_ + x * in_.channels));
        }
    }

    void run(const float* in, const Epilogue<float>& epilogue, float* out) override {
        const float step = longest_pixel(in, in_) / full_scale;
        const std::size_t line = in_.width * in_.channels;
        const int border = kernel_ / 2;
        for (int y = 0; y < in_.height; ++y) {
            quantise({in + y * line, line}, 1 / step, &bordered_[(y + border) * pitch_ + border * in_.channels]);
        }
        for (int first = 0; first < pixels(out_); first += block) {
            const int count = std::min(block, pixels(out_) - first);
            for (int index = 0; index < out_.channels / panel; ++index) {
                multiply({bordered_.data(), std::span{corners_}.subspan(first, count), pairs_, panels_.weights(index),
                          panels_.steps(index)},
                         sums_.data());
                finish_pixels(sums_.data(), first, count, {out_, index * panel, step, &epilogue, out});
            }
        }
    }

private:
    static constexpr int block = 16 * rows_at_once;

    Extent in_, out_;
    int kernel_, run_length_, pitch_;
    Panels panels_;
    Aligned<std::int16_t> bordered_;
    std::vector<int> corners_, pairs_;
    Aligned<float> sums_ = Aligned<float>(block * panel);
};

int tile_count(Extent extent, int side) { return divide_up(extent.height, side) * divide_up(extent.width, side); }

/// 3 x 3 with stride 1. Takes a block of tiles at a time, few enough to stay in the second-level cache.
template <int side>
class WinogradConvolution final : public Convolution<float> {
public:
    explicit WinogradConvolution(const FoldedLayer& layer)
        : in_{layer.in},
          out_{layer.convolved},
          tiles_{tile_count(out_, side)},
          block_{divide_up(tiles_, divide_up(tiles_, 5 * rows_at_once))},
          stride_{block_ * in_.channels + 32},  // The extra cache line spreads the positions over the cache's sets
          panels_{out_.channels / panel * positions, in_.channels},
          zeros_(in_.channels),
          transformed_(positions * stride_),
          sums_(positions * block_ * panel) {
        for (int tile = 0; tile < block_; ++tile) rows_.push_back(tile * in_.channels);
        for (int from = 0; from < in_.channels; from += 2) pairs_.push_back(from);
        for (int to = 0; to < out_.channels; ++to) pack(to, layer.filter(to));
    }

    void run(const float* in, const Epilogue<float>& epilogue, float* out) override {
        const float step = longest_pixel(in, in_) / full_scale;
        for (int first = 0; first < tiles_; first += block_) {
            const Tiles tiles{side, first, std::min(block_, tiles_ - first)};
            transform_tiles(in, in_, zeros_.data(), tiles, 1 / step, transformed_.data(), stride_);
            for (int channel = 0, index = 0; channel < out_.channels; channel += panel) {
                for (int position = 0; position < positions; ++position, ++index) {
                    multiply({&transformed_[position * stride_], std::span{rows_}.first(tiles.count), pairs_,
                              panels_.weights(index), panels_.steps(index)},
                             &sums_[position * tiles.count * panel]);
                }
                finish_tiles(sums_.data(), tiles, {out_, channel, step, &epilogue, out});
            }
        }
    }

private:
    static constexpr int span = side + 2;
    static constexpr int positions = span * span;

    void pack(int to, std::span<const float> filter) {
        constexpr auto transform = filter_transform<side>();
        std::vector<float> weights(in_.channels);
        for (int position = 0; position < positions; ++position) {
            const int i = position / span;
            const int j = position % span;
            std::ranges::fill(weights, 0.0F);
            for (int tap = 0; tap < 9; ++tap) {
                const float share = transform[i][tap / 3] * transform[j][tap % 3];
                for (int from = 0; from < in_.channels; ++from)
                    weights[from] += share * filter[tap * in_.channels + from];
            }
            panels_.set(to / panel * positions + position, to % panel, weights, 1,
                        Winograd<side>::growth[i] * Winograd<side>::growth[j]);
        }
    }

    Extent in_, out_;
    int tiles_, block_, stride_;
    Panels panels_;
    std::vector<float> zeros_;
    std::vector<int> rows_, pairs_;
    Aligned<std::int16_t> transformed_;
    Aligned<float> sums_;
};

}  // namespace

std::unique_ptr<Convolution<float>> fixed_point_convolution(const FoldedLayer& layer) {
    if (layer.kernel == 3 && layer.stride == 1) {
        // In products for each pair of channels. Fetching a weight costs about 8, and transforming a value about 24.
        // Larger tiles need fewer products but more weights, so they lose where the image has become small.
        const auto cost = [&](int side) {
            return (side + 2) * (side + 2) * (8 + tile_count(layer.out, side) * (1 + 24.0 / layer.in.channels));
        };
        const double direct = 9 * (8 + pixels(layer.out));
        if (cost(4) < std::min(cost(2), direct)) return std::make_unique<WinogradConvolution<4>>(layer);
        if (cost(2) < direct) return std::make_unique<WinogradConvolution<2>>(layer);
    }
    return std::make_unique<DirectConvolution>(layer);
}

}  // namespace wrasse::resnet
