#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <utility>
#include <vector>

namespace wrasse::bench {

struct CorpusFrame {
    std::vector<std::uint16_t> words;
    std::vector<float> x;
    std::vector<float> y;
};

inline constexpr std::size_t corpus_vocabulary = 2000;

/// 300 frames of 5,000 words on 640x480. Patches of terrain, 240 px square and each of one of eight topics, pass at
/// 32 px a frame. Half of all words come from a random topic, so labels keep changing and no sampler can coast.
inline std::vector<CorpusFrame> hard_corpus() {
    std::mt19937 random(1);
    std::gamma_distribution<double> gamma(0.5);
    std::vector<std::discrete_distribution<int>> topics(8);
    for (auto& topic : topics) topic = {corpus_vocabulary, 0, 1, [&](double) { return gamma(random); }};

    std::uniform_int_distribution<int> any_topic(0, 7);
    std::uniform_int_distribution<int> any_x(0, 639);
    std::uniform_int_distribution<int> any_y(0, 479);
    std::bernoulli_distribution stray(0.5);
    std::map<std::pair<int, int>, int> terrain;
    std::vector<CorpusFrame> frames(300);
    int travelled = 0;
    for (CorpusFrame& frame : frames) {
        for (int i = 0; i < 5000; ++i) {
            const int x = any_x(random);
            const int y = any_y(random);
            const int patch = terrain.try_emplace({x / 240, (y + travelled) / 240}, any_topic(random)).first->second;
            frame.words.push_back(topics[stray(random) ? any_topic(random) : patch](random));
            frame.x.push_back(static_cast<float>(x));
            frame.y.push_back(static_cast<float>(y));
        }
        travelled += 32;
    }
    return frames;
}

}  // namespace wrasse::bench
