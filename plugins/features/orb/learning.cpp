#include "learning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "word_index.hpp"

namespace wrasse::features {
namespace {

/// Later rounds bring descriptors less than a tenth of a bit nearer to their words.
constexpr int max_rounds = 12;

/// Gives each bit the value that most of the members have. A tie leaves it as it is.
Descriptor majority(std::span<const Descriptor> members, Descriptor word) {
    for (std::size_t bit = 0; bit < descriptor_bits; ++bit) {
        const std::size_t dissent = std::ranges::count_if(
            members, [&](const Descriptor& member) { return test_bit(member, bit) != test_bit(word, bit); });
        if (2 * dissent > members.size()) word[bit / 8] ^= 1 << bit % 8;
    }
    return word;
}

}  // namespace

VocabularyLearner::VocabularyLearner(std::uint64_t seed, std::size_t capacity) : random_(seed), capacity_(capacity) {}

// Random indices are remainders, because the standard distributions differ between libraries.
void VocabularyLearner::add(std::span<const Descriptor> descriptors) {
    for (const Descriptor& descriptor : descriptors) {
        if (++seen_ <= capacity_) {
            sample_.push_back(descriptor);
        } else if (const std::uint64_t place = random_() % seen_; place < capacity_) {
            sample_[place] = descriptor;
        }
    }
}

std::vector<Descriptor> VocabularyLearner::draw_distinct(std::size_t count) {
    std::set<Descriptor> drawn;
    for (std::size_t i = 0; i < sample_.size() && drawn.size() < count; ++i) {
        std::swap(sample_[i], sample_[i + random_() % (sample_.size() - i)]);
        drawn.insert(sample_[i]);
    }
    if (drawn.size() < count) {
        throw std::runtime_error(fmt::format(
            "the footage has {} distinct ORB features, too few for {} words: give more footage or ask for fewer words",
            drawn.size(), count));
    }
    return {drawn.begin(), drawn.end()};
}

Vocabulary VocabularyLearner::learn(std::size_t size) {
    std::vector<Descriptor> words = draw_distinct(size);
    bool moved = true;
    for (int round = 0; round < max_rounds && moved; ++round) {
        const std::vector<std::uint16_t> ids = WordIndex(Vocabulary(words)).nearest(sample_);
        std::vector<std::vector<Descriptor>> members(size);
        for (std::size_t i = 0; i < ids.size(); ++i) members[ids[i]].push_back(sample_[i]);
        moved = false;
        for (std::size_t id = 0; id < size; ++id) {
            const Descriptor centre = majority(members[id], words[id]);
            moved |= centre != words[id];
            words[id] = centre;
        }
    }
    return Vocabulary(std::move(words));
}

}  // namespace wrasse::features
