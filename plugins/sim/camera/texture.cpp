#include "texture.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace wrasse::sim {
namespace {

constexpr int texels_across = 256;

float rough(std::uint64_t seed, dvec2 at, int across, int octaves, float gain) {
    return fractal(seed, at * static_cast<double>(across), octaves, gain, across);
}

Cell cell(std::uint64_t seed, dvec2 at, int across) { return voronoi(seed, at * static_cast<double>(across), across); }

/// Grains, dimples and scattered scraps of shell.
vec3 sand(dvec2 at) {
    const Cell scrap = cell(1, at, 26);
    const float size = 0.3F * ramp(0.6F, 1, scrap.lot);
    const float lump = ramp(size + 0.05F, 0.5F * size, scrap.distance) * ramp(0, 0.1F, size);
    return {1 + 0.045F * rough(2, at, 16, 4, 1.05F) - 0.4F * lump, ramp(0, 1.2F, rough(3, at, 4, 5, 0.7F)),
            0.004F * rough(4, at, 8, 4, 0.55F) + 0.003F * lump};
}

/// Limestone under algal turf: pitted, with patches of crust.
vec3 turf(dvec2 at) {
    const float height = rough(5, at, 8, 5, 0.72F);
    const float pit = ramp(0.42F, 0.1F, cell(6, at, 22).distance + 0.25F * height);
    return {(1.05F + 0.45F * height) * (1 - 0.7F * pit), ramp(-0.1F, 0.5F, rough(7, at, 6, 4, 0.7F)),
            0.011F * height - 0.007F * pit};
}

vec3 polyps(dvec2 at) {
    const float cup = ramp(0.55F, 0.1F, cell(8, at, 36).distance);
    const float mottle = rough(9, at, 5, 3, 0.7F);
    return {1.1F - 0.35F * cup + 0.14F * mottle, 0.5F * ramp(0, 1, mottle), 0.008F * mottle - 0.003F * cup};
}

/// Waves of one length from all directions sum to a labyrinth.
vec3 meanders(dvec2 at) {
    constexpr int waves = 14;
    Dice dice{10};
    float sum = 0;
    for (int i = 0; i < waves; ++i) {
        const vec2 wave = glm::round(19.0F * bearing(turn * i / (2 * waves)));
        sum += std::sin(turn * (glm::dot(wave, vec2{at}) + dice.between(0, 1)));
    }
    const float ridge = ramp(-2.5F, 1.5F, sum);
    return {0.5F + 0.75F * ridge, 0.6F * (1 - ridge), 0.008F * ridge};
}

/// What a few seasons under water do to made things.
vec3 wear(dvec2 at) {
    const float fouling = ramp(0.2F, 0.9F, rough(11, at, 6, 5, 0.75F));
    return {1 + 0.16F * rough(12, at, 8, 4, 0.8F), 0.7F * fouling, 0.002F * fouling};
}

}  // namespace

Texture::Texture(const std::function<vec3(dvec2)>& at) {
    std::vector<vec3> drawn(texels_across * texels_across);
    for (int i = 0; i < texels_across * texels_across; ++i)
        drawn[i] = at((dvec2{i % texels_across, i / texels_across} + 0.5) / double{texels_across});
    const auto height = [&](int x, int y) {
        return drawn[(y + texels_across) % texels_across * texels_across + (x + texels_across) % texels_across].z;
    };

    std::vector<Texel> level(texels_across * texels_across);
    for (int i = 0; i < texels_across * texels_across; ++i) {
        const int x = i % texels_across;
        const int y = i / texels_across;
        level[i] = {vec2{drawn[i]}, 0.5F * texels_across *
                                        vec2{height(x + 1, y) - height(x - 1, y), height(x, y + 1) - height(x, y - 1)}};
    }
    levels_.push_back(level);
    for (int size = texels_across / 2; size > 0; size /= 2) {
        level.resize(size * size);
        for (int i = 0; i < size * size; ++i) {
            const Texel* finer = &levels_.back()[4 * size * (i / size) + 2 * (i % size)];
            level[i] = 0.25F * (finer[0] + finer[1] + finer[2 * size] + finer[2 * size + 1]);
        }
        levels_.push_back(level);
    }
}

Texel Texture::sample(vec2 at, float footprint) const {
    const auto texels = static_cast<unsigned>(std::min(0.7F * footprint, 0.99F) * texels_across);
    const int level = std::bit_width(texels);
    const int size = texels_across >> level;
    const vec2 p = at * static_cast<float>(size) - 0.5F;
    const ivec2 low = ivec2{p} - ivec2{p.x < 0, p.y < 0};
    const vec2 within = p - vec2{low};
    const ivec2 a = low & (size - 1);
    const ivec2 b = (low + 1) & (size - 1);
    const Texel* texel = levels_[level].data();
    return glm::mix(glm::mix(texel[a.y * size + a.x], texel[a.y * size + b.x], within.x),
                    glm::mix(texel[b.y * size + a.x], texel[b.y * size + b.x], within.x), within.y);
}

const Texture& texture_of(Grain grain) {
    static const std::array textures{Texture{sand}, Texture{turf}, Texture{polyps}, Texture{meanders}, Texture{wear}};
    return textures[static_cast<int>(grain)];
}

const Texture& caustics() {
    static const Texture texture{[](dvec2 at) {
        const dvec2 bent = at + 0.035 * dvec2{rough(13, at, 7, 2, 0.4F), rough(14, at, 7, 2, 0.4F)};
        const float border = cell(15, bent + 1.0, 9).border;
        return vec3{0.72F + 1.3F * std::exp(-16 * border), 0, 0.02F * rough(16, at, 6, 3, 0.5F)};
    }};
    return texture;
}

}  // namespace wrasse::sim
