/// Winograd's minimal filtering F(tile, 3) (Lavin and Gray, 2016): `tile` outputs of a three-tap filter from
/// `tile + 2` products, each the value of a polynomial at one of the points below or at infinity.
#pragma once

#include <array>

namespace wrasse::resnet {

template <int tile>
struct Winograd;

template <>
struct Winograd<2> {
    static constexpr std::array<float, 3> points{0, 1, -1};
    /// The most by which each row of the input transform can magnify its inputs.
    static constexpr std::array<float, 4> growth{2, 2, 2, 2};
};

template <>
struct Winograd<4> {
    // Reciprocal points magnify rounding errors far less than the usual 1 and 2.
    static constexpr float a = 2.0F / 3;
    static constexpr float b = 1 / a;
    static constexpr std::array<float, 5> points{0, a, -a, b, -b};
    static constexpr std::array<float, 6> growth{2 + a * a + b * b,     (1 + a) * (1 + b * b), (1 + a) * (1 + b * b),
                                                 (1 + b) * (1 + a * a), (1 + b) * (1 + a * a), 2 + a* a + b* b};
};

/// The filter transform: what each tap adds to each product's weight.
template <int tile>
constexpr std::array<std::array<float, 3>, tile + 2> filter_transform() {
    std::array<std::array<float, 3>, tile + 2> rows{};
    auto row = rows.begin();
    for (const float point : Winograd<tile>::points) {
        float divisor = 1;
        for (const float other : Winograd<tile>::points) divisor *= other == point ? 1 : point - other;
        *row++ = {1 / divisor, point / divisor, point * point / divisor};
    }
    *row = {0, 0, 1};
    return rows;
}

}  // namespace wrasse::resnet
