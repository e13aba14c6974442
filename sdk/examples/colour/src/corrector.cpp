#include "corrector.hpp"

#include <algorithm>
#include <cmath>

namespace colour {
namespace {

enum Channel { blue, green, red };

constexpr double brightness = 0.45;
/// Every fourth pixel of every fourth row tells as much of the water as all of them.
constexpr std::uint32_t stride = 4;

}  // namespace

void learn(Cast& cast, const wrasse::Image& image, double weight) {
    Cast sum;
    double count = 0;
    for (std::uint32_t y = 0; y < image.height; y += stride) {
        const std::span<const std::uint8_t> row = image.row(y);
        for (std::size_t at = 0; at < row.size(); at += 3 * stride, ++count) {
            const std::array pixel{row[at] / 255.0, row[at + 1] / 255.0, row[at + 2] / 255.0};
            for (const Channel channel : {blue, green, red}) {
                sum.mean[channel] += pixel[channel];
                sum.square[channel] += pixel[channel] * pixel[channel];
            }
            const double borrowed = pixel[green] * (1 - pixel[red]);
            sum.borrowed += borrowed;
            sum.borrowed_square += borrowed * borrowed;
            sum.borrowed_by_red += borrowed * pixel[red];
        }
    }
    if (count == 0) return;

    const auto follow = [&](double& known, double total) {
        known = std::lerp(known, total / count, cast.is_known ? weight : 1);
    };
    for (const Channel channel : {blue, green, red}) {
        follow(cast.mean[channel], sum.mean[channel]);
        follow(cast.square[channel], sum.square[channel]);
    }
    follow(cast.borrowed, sum.borrowed);
    follow(cast.borrowed_square, sum.borrowed_square);
    follow(cast.borrowed_by_red, sum.borrowed_by_red);
    cast.is_known = true;
}

Corrector::Corrector(const Cast& cast, double contrast, double max_gain) {
    // Red becomes red + loan green (1 - red), with the loan that brings its mean up to green's.
    const double loan = std::clamp((cast.mean[green] - cast.mean[red]) / std::max(cast.borrowed, 0.01), 0.0, 1.0);
    std::array mean = cast.mean, square = cast.square;
    mean[red] += loan * cast.borrowed;
    square[red] += 2 * loan * cast.borrowed_by_red + loan * loan * cast.borrowed_square;
    loan_ = static_cast<float>(loan);
    const auto spread = [&](Channel channel) {
        return std::sqrt(std::max(square[channel] - mean[channel] * mean[channel], 1e-9));
    };
    for (const Channel channel : {blue, green, red}) {
        const double gain = std::min(std::max(contrast, spread(green)) / spread(channel), max_gain);
        gain_[channel] = static_cast<float>(gain);
        offset_[channel] = static_cast<float>(255 * (brightness - gain * mean[channel]) + 0.5);
    }
}

void Corrector::correct(std::span<const std::uint8_t> bgr, std::uint8_t* corrected) const {
    for (std::size_t at = 0; at + 2 < bgr.size(); at += 3) {
        std::array<float, 3> pixel{1.0F * bgr[at], 1.0F * bgr[at + 1], 1.0F * bgr[at + 2]};
        pixel[red] += loan_ * pixel[green] * (1 - pixel[red] / 255);
        for (const Channel channel : {blue, green, red}) {
            corrected[at + channel] =
                static_cast<std::uint8_t>(std::clamp(gain_[channel] * pixel[channel] + offset_[channel], 0.0F, 255.0F));
        }
    }
}

}  // namespace colour
