#pragma once

#include "online_lda.hpp"

#include <vector>

namespace wrasse::topics {

inline constexpr std::size_t terrain_vocabulary = 120;

/// Words scattered over 640x480 pixels.
struct Scene {
    std::vector<Word> words;
    std::vector<float> x;
    std::vector<float> y;
    std::vector<std::size_t> kinds;

    Observation observation(float cell = 64) const { return {words, x, y, cell}; }
};

/// The left half is of one kind of ground and the right half of another. Each of the four kinds has 20 words of its
/// own, and takes a third of its words from 40 that they all share, whose kind only their neighbours can tell.
inline Scene terrain(std::size_t left, std::size_t right, std::size_t size, Random& random) {
    Scene scene;
    for (std::size_t i = 0; i < size; ++i) {
        scene.x.push_back(static_cast<float>(random.below(640)));
        scene.y.push_back(static_cast<float>(random.below(480)));
        scene.kinds.push_back(scene.x.back() < 320 ? left : right);
        scene.words.push_back(random.below(3) == 0 ? 80 + random.below(40)
                                                   : 20 * scene.kinds.back() + random.below(20));
    }
    return scene;
}

}  // namespace wrasse::topics
