#include "fuzzer.hpp"

#include "vocabulary.hpp"

#include <cstring>

namespace wrasse::fuzz {

/// A fingerprint of zero is made right first, which no fuzzer could do by chance.
static void read_vocabulary(std::string_view bytes) {
    constexpr std::size_t fingerprint_at = 16;
    constexpr std::size_t words_at = 24;
    std::string file{bytes};
    if (file.size() >= words_at + sizeof(features::Descriptor) &&
        file.find_first_not_of('\0', fingerprint_at) >= words_at) {
        std::vector<features::Descriptor> words((file.size() - words_at) / sizeof(features::Descriptor));
        std::memcpy(words.data(), &file[words_at], std::span{words}.size_bytes());
        const std::uint64_t fingerprint = features::Vocabulary{words}.fingerprint();
        std::memcpy(&file[fingerprint_at], &fingerprint, sizeof fingerprint);
    }
    insist(features::Vocabulary::load(as_file(file, "input.vocabulary")).size() > 0, "a vocabulary has words");
}

Fuzzer vocabulary_fuzzer() {
    features::Vocabulary{{{1, 2}, {3}}}.save("seed.vocabulary");
    std::string seed = testing::read_file("seed.vocabulary");
    return {read_vocabulary, {seed, seed.replace(16, 8, 8, '\0')}};
}

}  // namespace wrasse::fuzz
