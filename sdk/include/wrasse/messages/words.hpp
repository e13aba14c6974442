#pragma once

#include <wrasse/message.hpp>

namespace wrasse {

/// `ids`, `x`, `y` and `size` have one element for each word.
struct Words {
    std::uint32_t width = 0;  ///< Of the whole image as it was analysed: the frame of `x`, `y` and `size`
    std::uint32_t height = 0;
    std::uint32_t vocabulary_size = 0;  ///< Every id is below it
    std::uint64_t vocabulary = 0;       ///< A fingerprint of what the ids mean
    Array<std::uint16_t> ids{};
    Array<float> x{};
    Array<float> y{};
    Array<float> size{};  ///< The diameter of the patch that the word describes
};
WRASSE_MESSAGE(Words, "wrasse_msgs/Words", "The visual words of one image, with their positions", width, height,
               vocabulary_size, vocabulary, ids, x, y, size);

}  // namespace wrasse
