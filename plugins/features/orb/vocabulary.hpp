#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace wrasse::features {

inline constexpr std::size_t descriptor_bits = 256;

/// The outcomes of ORB's brightness comparisons, in OpenCV's bit order.
using Descriptor = std::array<std::uint8_t, descriptor_bits / 8>;

constexpr bool test_bit(const Descriptor& descriptor, std::size_t bit) { return descriptor[bit / 8] >> bit % 8 & 1; }

/// The descriptors that ORB words stand for: a word's id is its index here.
class Vocabulary {
public:
    /// A word's id has 16 bits.
    static constexpr std::size_t max_size = 65'536;

    /// Throws std::invalid_argument unless there are 1 to `max_size` words.
    explicit Vocabulary(std::vector<Descriptor> words);

    /// 5,000 words learned from the reef clips of EPFL's DeepReefMap (Apache-2.0).
    static Vocabulary builtin();
    /// Throws std::runtime_error, naming the file and its fault, unless it holds one whole, undamaged vocabulary.
    static Vocabulary load(const std::filesystem::path& path);
    /// Creates or replaces the file atomically. Throws std::runtime_error if it cannot be written.
    void save(const std::filesystem::path& path) const;

    std::size_t size() const { return words_.size(); }
    std::span<const Descriptor> words() const { return words_; }
    /// A hash of the words in their order, the same on every machine.
    std::uint64_t fingerprint() const;

private:
    static Vocabulary decode(std::string_view bytes);

    std::vector<Descriptor> words_;
};

}  // namespace wrasse::features
